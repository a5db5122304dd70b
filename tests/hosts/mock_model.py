"""A model on loopback that records what it is asked and answers "Done." or calls a tool, in four APIs."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

ANSWER = "Done."
SUMMARY = "## Objective\n- Read a text.\n\n## Next Move\n1. Finish."
# Claude Code and OpenCode 2 offer tools when they ask for a summary, and fail unless they get one.
ASKS_FOR_SUMMARY = ("create a detailed summary", "You MUST summarize")


class MockModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.count = 0
        self.tokens = 1000
        self.on_request = lambda: None
        self.calls = []  # Each a tool's name and arguments, for the next requests that offer tools.
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def heard(self):
        """Everything since the last call."""
        text = json.dumps(self.requests, ensure_ascii=False)
        self.requests.clear()
        return text


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count_tokens" in self.path:
            self.send_error(404)
            return
        self.server.requests.append(request)
        self.server.count += 1
        self.server.on_request()
        api = next((api for part, api in APIS.items() if part in self.path), gemini)
        is_summary = any(words in json.dumps(request.get("messages", [])[-1:]) for words in ASKS_FOR_SUMMARY)
        call = (
            self.server.calls.pop(0)
            if self.server.calls and request.get("tools") and not is_summary
            else None
        )
        events = api(
            self.server.tokens,
            call and (f"call{self.server.count}", *call),
            SUMMARY if is_summary else ANSWER,
        )
        is_stream = request.get("stream") or "alt=sse" in self.path
        names = [f"event: {event['type']}\n" if api is messages else "" for event in events]
        stream = "".join(f"{name}data: {json.dumps(e)}\n\n" for name, e in zip(names, events, strict=True))
        body = stream if is_stream else json.dumps(events[-1])
        if is_stream and api is chat:
            body += "data: [DONE]\n\n"
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def responses(tokens, call, answer):
    item = {
        "type": "message",
        "role": "assistant",
        "id": "m",
        "content": [{"type": "output_text", "text": answer}],
    }
    if call:
        item = {
            "type": "function_call",
            "call_id": call[0],
            "name": call[1],
            "arguments": json.dumps(call[2]),
        }
        if "." in call[1]:
            item["namespace"], item["name"] = call[1].split(".")
    if call and isinstance(call[2], str):
        item = {"type": "custom_tool_call", "call_id": call[0], "name": call[1], "input": call[2]}
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r", "usage": usage}},
    ]


def chat(tokens, call, answer):
    message = {"role": "assistant", "content": answer}
    if call:
        function = {"name": call[1], "arguments": json.dumps(call[2])}
        called = {"index": 0, "id": call[0], "type": "function", "function": function}
        message = {"role": "assistant", "tool_calls": [called]}
    head = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
    last = {"index": 0, "delta": {}, "message": message, "finish_reason": "tool_calls" if call else "stop"}
    return [
        {**head, "choices": [{"index": 0, "delta": message}]},
        {**head, "choices": [last], "usage": usage},
    ]


def gemini(tokens, call, answer):
    part = {"functionCall": {"name": call[1], "args": call[2]}} if call else {"text": answer}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": 1, "totalTokenCount": tokens + 1}
    return [{"candidates": [candidate], "usageMetadata": usage}]


def messages(tokens, call, answer):
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}
    if call:
        block = {"type": "tool_use", "id": call[0], "name": call[1], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[2])}
    usage = {"input_tokens": tokens, "output_tokens": 1}
    head = {"id": uuid4().hex, "type": "message", "role": "assistant", "model": "mock", "content": []}
    return [
        {"type": "message_start", "message": {**head, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if call else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


APIS = {"/responses": responses, "/chat/": chat, "/messages": messages}
