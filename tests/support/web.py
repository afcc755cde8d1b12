"""A daemon that serves HTTP on a free port, and a small project for it."""

import http.client
import json
import socket
from contextlib import closing
from typing import NamedTuple
from urllib.parse import urlencode

from cg.protocol import mapping
from cg.protocol.http import Http
from support.daemon import Daemon, write_files

MARKUP = "<img src=x onerror=alert(1)>"
SHOP = {
    "shop/prices.py": '''\
def net_price(amount):
    """Take the tax off."""
    return amount / 1.2


def gross_price(amount):
    return net_price(amount) * 1.2


def quote(kind, size, colour, weight, region, season, carrier, coupon):
    from shop.cart import cart_total

    return cart_total([kind, size, colour, weight, region, season, carrier, coupon])
''',
    "shop/cart.py": """\
from shop.prices import gross_price


def cart_total(items):
    return sum(gross_price(item) for item in items)  # gross_price


def guess(anything):
    return anything.net_price(1)
""",
    "shop/web.py": """\
from flask import Flask

from shop.cart import cart_total

app = Flask(__name__)


@app.post("/orders/<int:id>/pay")
def pay(id):
    if id:
        return cart_total([id])
""",
    f"web/{MARKUP}.js": f"""\
export class Page {{
  "{MARKUP}"() {{
    return paint("</script>");
  }}
}}
function paint() {{}}
""",
    "shop/blob.py": b"\0\1\2\0\0\0\7",
    "secret.txt": "not source",
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class WebDaemon(Daemon):
    """Its port is set before it starts, so that no test ever uses the default one."""

    def __init__(self):
        super().__init__()
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        write_files(self.home, {"config.toml": f"[http]\nport = {self.port}\n"})

    @property
    def bearer(self):
        return {"Authorization": f"Bearer {(self.home / 'http.token').read_text().strip()}"}

    def link(self, project=None):
        return self.client(project).ask(Http(link=True)).link

    def send(self, target, headers, method="GET", body=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, target.removeprefix(self.url), body, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())

    def get(self, path, **query):
        return self.send(f"{path}?{urlencode(query, doseq=True)}", self.bearer)

    def post(self, target, value):
        return self.send(target, self.bearer, "POST", json.dumps(value))

    def add(self, name, files):
        root = write_files(self.scratch / name, files)
        self.client().init(root)
        return root


def take_notes(client):
    """Map the shop as a model would, and return the ids of an event and of its child."""
    client.ask(mapping.MapSetBatchSize(10))
    notes = {
        "shop/prices.py": ("Tax", "Prices have the sales tax taken off and put on again."),
        "shop/cart.py": (MARKUP, f"Prices have the sales tax taken off and put on again, in the cart. {MARKUP}"),
    }
    ids = {}
    while len(ids) < len(notes):
        batch = client.ask(mapping.MapGetBatch())
        for file in [each.file_path for each in batch.files if each.file_path in notes]:
            theme, description = notes[file]
            client.ask(mapping.MapPlanFile(file, [theme]))
            ids[file] = client.ask(mapping.MapCreateEvent(file, theme, description, error_logs=[MARKUP])).id
        client.ask(mapping.MapCompleteBatch(batch.batch_id))
    client.ask(mapping.MapRebuildParentEvents(force=True))
    return list(ids.values())
