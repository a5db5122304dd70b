"""The searchable past: the commits that HEAD reaches, and old chats. It is quoted, and never made into items."""
