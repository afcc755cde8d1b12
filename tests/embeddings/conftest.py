"""A small OpenAI-compatible endpoint, and a daemon that uses it."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.daemon import Daemon, write_files

# Each dimension is a topic, so that a query can be near code with which it shares no word.
TOPICS = [{"money", "invoice", "price"}, {"animal", "dog", "bark"}, {"weather", "rain", "cloud"}]
FILES = {
    "shop/bills.py": "def total(invoice):\n    return invoice.price\n\n\nclass Kennel:\n    dog = 'bark'\n",
    "sky/forecast.py": "def outlook(cloud):\n    return cloud.rain\n",
}


def vector_of(text):
    words = re.findall("[a-z]+", text.lower())
    return [sum(word in topic for word in words) for topic in TOPICS] + [0.1]


class Endpoint(ThreadingHTTPServer):
    """`answer` may be replaced: it takes the texts, and returns a status and a body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reset()

    def reset(self):
        self.texts = []
        self.requests = []
        self.answer = self.rightly

    @staticmethod
    def rightly(texts):
        items = [{"index": index, "embedding": vector_of(text)} for index, text in enumerate(texts)]
        return 200, {"data": items[::-1]}

    def handle_error(self, request, client_address):
        """A client that gave up is no fault."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, asked["model"], self.headers["Authorization"]))
        self.server.texts += asked["input"]
        status, body = self.server.answer(asked["input"])
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def do_GET(self):
        self.server.requests.append((self.path, None, self.headers["Authorization"]))
        self.send_error(404)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def _server():
    with Endpoint() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def endpoint(_server):
    _server.reset()
    return _server


@pytest.fixture(scope="session")
def endpoint_settings(_server):
    return {
        "CG_EMBEDDINGS_PROVIDER": "endpoint",
        "CG_EMBEDDINGS_URL": _server.url,
        "CG_EMBEDDINGS_MODEL": "topics",
        "CG_EMBEDDINGS_KEY_VARIABLE": "TOPICS_KEY",
        "CG_EMBEDDINGS_TIMEOUT": "60",
        "TOPICS_KEY": "sesame",
    }


@pytest.fixture(scope="session")
def embedding_daemon(endpoint_settings):
    with Daemon(endpoint_settings) as shared:
        shared.start()
        yield shared


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path.resolve() / "project", FILES)


@pytest.fixture
def project(embedding_daemon, endpoint, root):
    """A client of `root`, which the test registers."""
    client = embedding_daemon.client(root)
    yield client
    client.remove()
