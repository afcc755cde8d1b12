"""Routes in answers, and across edits."""

import subprocess

import pytest

from cg.protocol.operation import UsageError
from cg.protocol.routing import Routes
from support.daemon import write_files

MAIN = """const express = require("express");
const app = express();
function unrelated() { console.log(1); }
app.use("/api", require("./orders"));
module.exports = app;
"""
ORDERS = """const router = require("express").Router();
const { save, load } = require("./store");
function cancel() { save(); }
router.post("/orders/:id/cancel", cancel);
router.get("/orders/new", () => { save(); });
router.get("/orders/:id", () => { load(); });
module.exports = router;
"""
STORE = "exports.save = function () { console.log(1); };\nexports.load = function () {};\n"
FILES = {"main.js": MAIN, "orders.js": ORDERS, "store.js": STORE}
SAVING = ["/api/orders/new", "/api/orders/{id}/cancel"]


def paths(reply):
    return [each.path for each in reply.routes]


def test_routes_are_found_by_url_spelling_or_part(workspace, daemon):
    shop = daemon.client(workspace(FILES))
    for asked in ("https://x.test/api/orders/42/cancel?now=1", "/api/orders/<int:pk>/cancel/", "POST orders", "cancel"):
        assert paths(shop.routes(asked)) == ["/api/orders/{id}/cancel"], asked
    assert paths(shop.routes("/api/orders/new")) == ["/api/orders/new", "/api/orders/{id}"]
    assert paths(shop.routes("/api/orders/[key]"))[0] == "/api/orders/{id}"
    assert "Nearest:\nPOST /api/orders/{id}/cancel" in shop.text(Routes("/api/orders/1/cancel", "delete"))
    with pytest.raises(UsageError, match="one word"):
        shop.routes(method="GET /x")


def test_other_answers_name_routes(workspace, daemon):
    root = workspace(FILES)
    shop = daemon.client(root)
    assert paths(shop.search("/api/orders/7/cancel")) == paths(shop.callers("cancel")) == ["/api/orders/{id}/cancel"]
    assert paths(shop.impact("save")) == SAVING
    assert (len(shop.summary("orders.js").routes), shop.summary("store.js").routes) == (3, [])
    for command in (["init"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a@b", "commit", "-m", "first"]):
        subprocess.run(["git", *command], cwd=root, check=True, capture_output=True)
    write_files(root, {"store.js": STORE.replace("log(1)", "log(2)")})
    assert paths(shop.changes()) == SAVING


def test_an_edit_relinks_one_file_and_moves_other_files_routes(new_daemon, tmp_path):
    client = new_daemon({"CG_DEBOUNCE_MS": "60000"}).client(tmp_path)  # So that `sync` does, and counts, the work.
    client.init(write_files(tmp_path, FILES))
    edits = {"main.js": MAIN.replace("/api", "/v2"), "orders.js": "\n" + ORDERS.replace("save(); }", "save(1); }")}
    for name, text in edits.items():
        write_files(tmp_path, {name: text})
        assert client.sync().linked == 1
    (route,) = client.routes(method="post").routes
    assert (route.path, route.file, route.line) == ("/v2/orders/{id}/cancel", "orders.js", 5)
