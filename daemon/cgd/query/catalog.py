"""Each question's answer and text.

Invariant: a reply's text is made from the request and the reply alone, so it says nothing that the JSON lacks.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from cg.protocol.exploring import Context, Explore
from cg.protocol.flows import Trace
from cg.protocol.intel import Summary
from cg.protocol.operation import Reply, Request
from cg.protocol.paths import Path
from cg.protocol.questions import Callees, Callers, Files, Impact, Node, Search
from cg.protocol.reviewing import Affected, Changes
from cg.protocol.routing import Routes
from cgd.query import calls, impact, node, search, tree
from cgd.query.context import context
from cgd.query.explore import explore
from cgd.query.flows.trace import trace
from cgd.query.review.affected import affected
from cgd.query.review.changes import changes
from cgd.query.routes import routes
from cgd.query.summary import summary
from cgd.query.text.calls import callees_text, callers_text
from cgd.query.text.common import joined
from cgd.query.text.context import context_text
from cgd.query.text.explore import explore_text
from cgd.query.text.flows import trace_text
from cgd.query.text.impact import impact_text
from cgd.query.text.node import node_text
from cgd.query.text.review import affected_text, changes_text
from cgd.query.text.routes import routes_text
from cgd.query.text.search import search_text
from cgd.query.text.summary import summary_text
from cgd.query.text.trails import path_text
from cgd.query.text.tree import files_text
from cgd.query.trails.path import path
from cgd.store.snapshot import Snapshot

ReplyT = TypeVar("ReplyT", bound=Reply)


class _Question(NamedTuple):
    answer: Callable[[Snapshot, Any], Any]
    text: Callable[[Any, Any], list[str]]


_CATALOG: dict[type, _Question] = {
    Search: _Question(search.search, search_text),
    Node: _Question(node.node, node_text),
    Callers: _Question(calls.callers, callers_text),
    Callees: _Question(calls.callees, callees_text),
    Impact: _Question(impact.impact, impact_text),
    Routes: _Question(routes, routes_text),
    Trace: _Question(trace, trace_text),
    Files: _Question(tree.files, files_text),
    Affected: _Question(affected, affected_text),
    Changes: _Question(changes, changes_text),
    Explore: _Question(explore, explore_text),
    Context: _Question(context, context_text),
    Path: _Question(path, path_text),
    Summary: _Question(summary, summary_text),
}


def answer(snapshot: Snapshot, request: Request[ReplyT]) -> ReplyT:
    reply: ReplyT = _CATALOG[type(request)].answer(snapshot, request)
    return reply


def render(request: Request[Any], reply: Reply) -> str:
    """Return a reply's text, without its notes and without a final newline."""
    return joined(_CATALOG[type(request)].text(request, reply))
