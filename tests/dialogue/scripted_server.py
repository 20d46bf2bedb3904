"""A loopback server that plays an LLM, and serves pages. The tests and the throughput benchmark share it."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TURNS = {
    ("Tamil", "roman"): "indha news romba interesting ah irukku, neenga enna solreenga about this project",
    ("Tamil", "native"): "இந்த news ரொம்ப interesting ஆக இருக்கு, நீங்க என்ன நினைக்கிறீங்க about this project",
    ("Kannada", "native"): "ಈ news ತುಂಬಾ interesting ಆಗಿದೆ, ನೀವು ಏನು ಹೇಳುತ್ತೀರಿ ಇದರ ಬಗ್ಗೆ this project",
    ("Hindi", "roman"): "yeh news bahut interesting hai yaar, tum kya sochte ho about this project",
}
SUMMARY = "\n".join(f"The council announced fact number {n} on Monday." for n in range(1, 8))
SCORES = '{"fluency": 4, "coherence": 5, "naturalness": 3}'


def article(topic, sentences=12):
    """A document of ten words a sentence."""
    return " ".join(
        f"Engineers inspected section {n} of the new {topic} before sunrise." for n in range(sentences)
    )


def good_reply(request):
    """What a model that follows the shipped prompts would say."""
    brief = request["messages"][0]["content"]
    if "<document>" in brief:
        return SUMMARY
    if "<chat>" in brief:
        return SCORES
    language, turn = re.search(r"speak (\w+) and English.*message (\d) of", brief, re.DOTALL).groups()
    return f"{TURNS[language, 'roman' if 'everything in Roman' in brief else 'native']} {turn}"


def completion(text, finish="stop"):
    """An HTTP answer: status, headers, body."""
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": text}}
    return 200, {}, {"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 5}}


class ScriptedServer(ThreadingHTTPServer):
    """Answers with each item of `script`, then with `reply`: a text, an HTTP answer or a function."""

    request_queue_size = 1024

    def __init__(self, delay=0.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.delay, self.script, self.reply, self.pages = delay, [], good_reply, {}
        self.requests, self.keys, self.times, self.visits = [], set(), [], []
        self.in_flight = self.most_in_flight = 0
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(request)
            server.times.append(time.monotonic())
            server.keys.add(self.headers["Authorization"])
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
            answer = server.script.pop(0) if server.script else server.reply
        time.sleep(server.delay)
        answer = answer(request) if callable(answer) else answer
        with server.lock:
            server.in_flight -= 1
        self._send(*(completion(answer) if isinstance(answer, str) else answer))

    def do_GET(self):
        self.server.visits.append(self.path)
        page = self.server.pages.get(self.path, (404, {}, b""))
        page(self) if callable(page) else self._send(*page)

    def _send(self, status, headers, body):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            **headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
