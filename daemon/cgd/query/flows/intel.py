"""The `intel` toolset's two views of a flow.

Invariant: they only rename and regroup what `trace` answers.
"""

from cg.protocol import intel
from cg.protocol.flows import FlowStep, Trace, TraceReply
from cg.protocol.intel import FlowRoute, IntelReply, Segment
from cg.protocol.questions import Route
from cgd.query.flows.trace import trace
from cgd.query.text.effects import effects_phrase
from cgd.query.text.flows import condition_text
from cgd.store.snapshot import Snapshot


def execution_flow(snapshot: Snapshot, request: intel.TraceExecutionFlow) -> IntelReply:
    method = request.method if request.entry_kind == "route" and " " not in request.value.strip() else None
    asked = Trace(request.value, request.entry_kind, method, request.mode, request.max_depth)
    reply = trace(snapshot, asked)
    others = [f"{each.method} {each.path}" for each in reply.other_routes] + [each.id for each in reply.other_symbols]
    dispatched = [step.symbol.id for step in reply.steps if step.kind == "alternative" and step.symbol]
    return intel.ExecutionFlow(
        summary=reply.summary or f"No {reply.kind if reply.kind != 'task' else 'code'} was found for this value.",
        segments=list(map(_segment, reply.steps)),
        alternatives=list(dict.fromkeys(dispatched + others)),
        confidence=reply.confidence,
        unknowns=reply.unknowns,
        notes=reply.notes,
    )


def route_flow(snapshot: Snapshot, request: intel.TraceRouteFlow) -> IntelReply:
    reply = trace(snapshot, Trace(request.path, "route", request.method))
    if reply.route is None:
        asked = FlowRoute(method=request.method.upper(), path=request.path)
        return intel.RouteNotFound(error="route not found", route=asked, near=list(map(_route, reply.other_routes)))
    return _found(reply, reply.route)


def _found(reply: TraceReply, route: Route) -> IntelReply:
    at = next((place for place, step in enumerate(reply.steps) if step.kind == "handler"), len(reply.steps))
    path, _, local = (route.handler or route.file).partition("#")
    return intel.RouteFlow(
        route=_route(route),
        controller=f"{path}#{local.rpartition('.')[0]}" if "." in local else path,
        handler=next(map(_segment, reply.steps[at:]), None),
        middleware=route.middleware,
        callees=list(map(_segment, reply.steps[at + 1 :])),
        unknowns=reply.unknowns,
        notes=reply.notes,
    )


def _route(route: Route) -> FlowRoute:
    return FlowRoute(method=route.method, path=route.path)


def _segment(step: FlowStep) -> Segment:
    return Segment(
        kind=step.kind,
        name=step.name,
        depth=step.depth,
        file_path=step.file,
        line=step.line,
        symbol_id=step.symbol.id if step.symbol else None,
        role=step.role,
        effect=effects_phrase([step.effect]) if step.effect else None,
        conditions=list(map(condition_text, step.conditions)),
        folded=step.folded,
        ends=step.ends,
    )
