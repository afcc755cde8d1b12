"""`trace`, its two `intel` views, and roles and effects in other answers."""

import json

import pytest

from cg.protocol.errors import OperationError
from support.daemon import write_files
from support.editor import Editor
from support.markers import split_files

SHOP = """
    === settings.py
    ROOT_URLCONF = "urls"
    === urls.py
    from django.urls import path
    from shop import views
    urlpatterns = [
        path("orders/<int:id>/cancel", views.cancel_order),
        path("orders/", views.OrderList.as_view()),
        path("lost", views.made()[0]),
    ]
    === shop/models.py
    from django.db import models
    class Order(models.Model):
        def cancel(self):
            self.save()
    class Token(models.Model): ...
    === shop/views.py
    from django.views.generic import ListView
    from shop.models import Order, Token
    from shop.work import OrderService
    def signed(view):
        def wrapper(request):
            Token.objects.get()
            return view(request)
        return wrapper
    def tidy(text):
        return text.strip()
    @signed
    def cancel_order(request, id):
        order = Order.objects.get(id=tidy(id))
        if request.user["may"] == "<b>":
            OrderService().withdraw(order)
    class OrderList(ListView):
        queryset = Order.objects.all()
    === shop/work.py
    import requests, subprocess
    from shop.models import Order
    class Gateway:
        def refund(self): ...
    class Stripe(Gateway):
        def refund(self):
            requests.post("/refunds")
    class Sink:
        def put(self): ...
    class Disk(Sink):
        def put(self):
            open("log")
    class Pipe(Sink):
        def put(self):
            subprocess.run([])
    class OrderService:
        gateway: Gateway
        def withdraw(self, order: Order):
            order.cancel()
            self.gateway.refund()
    def record(sink: Sink, anything):
        sink.put()
        anything.refund()
    def ping():
        open("a")
        pong()
    def pong():
        ping()
    === server.js
    const express = require('express');
    const fs = require('fs');
    const app = express();
    app.get('/a', (req, res) => { fs.readFileSync('a'); });
    app.get('/b', (req, res) => {
      fetch('b');
    });
"""


@pytest.fixture(scope="module")
def root(daemon, tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("flows").resolve(), split_files(SHOP))
    daemon.client(folder).init()
    yield folder
    daemon.client(folder).remove()


@pytest.fixture
def app(daemon, root):
    return daemon.client(root)


@pytest.fixture
def cg(daemon, root):
    return lambda *arguments: daemon.run("cg", "-C", root, *arguments).stdout.splitlines()


def outline(reply):
    return [(step.depth, step.kind, step.name) for step in reply.steps]


def test_a_route_leads_through_middleware_and_services_to_its_effects(cg):
    assert cg("trace", "POST /orders/42/cancel") == [
        "ANY /orders/{id}/cancel runs cancel_order: reads Token, Order; writes Order; calls out over HTTP.",
        "middleware shop/views.py#signed:4",
        "  5: signed.wrapper:5",
        "    6: reads Token (get)",
        "handler shop/views.py#cancel_order:11 [controller]; also tidy",
        "  13: reads Order (get)",
        '  15: shop/work.py#OrderService.withdraw:18 [service]; when request.user["may"] == "<b>"',
        "    19: shop/models.py#Order.cancel:3 [model]",
        "      4: writes Order (save)",
        "    20: Gateway.refund:4",
        "      implemented by Stripe.refund:6",
        "        7: calls out over HTTP (post)",
        "Confidence 1.",
    ]


@pytest.mark.parametrize(
    "value", ["https://a.test/orders/7/cancel?x=1", "/orders/:id/cancel", "orders/<int:id>/cancel"]
)
def test_any_spelling_of_a_route(app, value):
    assert app.trace(value).route.path == "/orders/{id}/cancel"


def test_a_symbol_and_a_task_are_entries_too(app):
    by_name, by_words = app.trace("cancel_order"), app.trace("how does a user cancel an order")
    assert (by_name.kind, outline(by_name)[:2]) == (
        "symbol",
        [(0, "entry", "cancel_order"), (1, "middleware", "signed")],
    )
    assert (by_words.kind, by_words.route.path, by_words.confidence) == ("task", "/orders/{id}/cancel", 0.5)
    assert by_name.effects == by_words.effects


def test_alternatives_and_open_calls_lower_confidence(app):
    reply = app.trace("record", mode="deep")
    assert [(kind, name) for _, kind, name in outline(reply) if kind in ("alternative", "open")] == [
        ("alternative", "Disk.put"),
        ("alternative", "Pipe.put"),
        ("open", "refund"),
    ]
    assert reply.confidence == round(4 / 6, 2)  # The entry, one call and two effects, against two doubts.
    assert reply.unknowns == [
        "shop/work.py#record:23 calls refund, which is not linked.",
        "shop/work.py#Sink.put may dispatch to 2 overrides.",
    ]


def test_recursion_and_depth_end_a_flow(app):
    assert [(step.name, step.ends) for step in app.trace("ping").steps][2:] == [("pong", None), ("ping", "recursive")]
    shallow = app.trace("/orders/1/cancel", max_depth=1)
    assert [step.name for step in shallow.steps if step.ends == "depth"] == ["OrderService.withdraw"]
    assert "beyond the greatest depth: 2 symbols" in shallow.unknowns[-1]


def test_handlers_that_are_classes_written_in_place_or_not_linked(app):
    assert app.trace("/orders/").summary.endswith("reads Order.")
    assert [[each.kind for each in app.trace(url).effects] for url in ("/a", "/b")] == [["file"], ["http"]]
    lost = app.trace("/lost")
    assert (outline(lost), lost.confidence) == ([(0, "handler", "(not linked)")], 0)


def test_the_calls_and_effects_of_one_line_are_in_order(project):
    reply = project(
        {"a.py": "def first(): open(1)\ndef last(x): open(2)\ndef main():\n    first(), open(3), last(4)\n"}
    ).trace("main")
    assert [step.name for step in reply.steps if step.depth == 1] == ["first", "open", "last"]


def test_a_long_flow_says_what_it_cuts(project):
    helpers = "".join(f"def f{n}():\n    open('a')\n" for n in range(100))
    reply = project({"a.py": helpers + "def main():\n" + "".join(f"    f{n}()\n" for n in range(100))}).trace("main")
    assert len(reply.steps) == 60
    assert "141 later steps are not shown" in reply.notes[0]


def test_mermaid_escapes_the_users_text(cg):
    chart = cg("trace", "/orders/1/cancel", "--format", "mermaid")
    assert chart[:2] == ["flowchart TD", '  route(["ANY /orders/{id}/cancel"])']
    assert '  n3 -->|"when request.user#91;#34;may#34;#93; == #34;#60;b#62;#34;"| n5' in chart
    assert '  n7[("writes Order")]' in chart


def test_what_is_not_found(app, cg):
    assert cg("trace", "POST /a")[:3] == ["No route serves POST /a.", "Nearest:", "  GET /a - at server.js:4"]
    assert app.trace("cancel_ordr").other_symbols[0].name == "cancel_order"
    assert app.trace("zebra crossing").steps == []
    with pytest.raises(OperationError, match="empty"):
        app.trace(" ")


def test_the_intel_views(daemon, root):
    with Editor(daemon, "--tools", "intel", cwd=root) as editor:
        editor.initialize()
        flow = json.loads(editor.call("trace_execution_flow", entryKind="symbol", value="record")[0])
        found = json.loads(editor.call("trace_route_flow", method="POST", path="/orders/1/cancel")[0])
        missing = json.loads(editor.call("trace_route_flow", method="post", path="/a")[0])
    assert set(flow) == {"summary", "segments", "alternatives", "confidence", "unknowns"}
    assert flow["alternatives"] == ["shop/work.py#Disk.put", "shop/work.py#Pipe.put"]
    assert (found["controller"], found["handler"]["symbolId"]) == ("shop/views.py", "shop/views.py#cancel_order")
    assert [each["effect"] for each in found["callees"] if "effect" in each][:2] == ["reads Order", "writes Order"]
    assert missing == {
        "error": "route not found",
        "route": {"method": "POST", "path": "/a"},
        "near": [{"method": "GET", "path": "/a"}],
    }


def test_roles_and_effects_show_in_other_answers(app, cg):
    assert cg("node", "Order")[1:5] == [
        "Role: model (descends from django.db.models.Model)",
        "Effects: writes Order",
        "Read by: shop/views.py#cancel_order, shop/views.py#OrderList.queryset",
        "Written by: shop/models.py#Order.cancel",
    ]
    assert cg("node", "OrderService")[1] == "Role: service (its name ends in Service)"
    assert app.node("Stripe").definitions[0].role is None
    assert cg("summary", "shop")[1] == "Files by role: model 1, controller 1"
    best = app.context("cancel_order").files[0]
    assert (best.role.name, [each.model for each in best.effects]) == ("controller", ["Order"])
    stats = app.stats()
    assert (stats.roles["model"], stats.effects["database read"]) == (1, 3)
