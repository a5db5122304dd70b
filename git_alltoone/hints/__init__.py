"""Speaking up: what memory, history and old chats hold on a request, told unasked and once a chat."""
