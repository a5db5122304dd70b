"""The searchable past: the commits that HEAD reaches, and old chats. It is only ever quoted."""
