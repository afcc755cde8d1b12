"""Smells as SARIF 2.1.0, for code scanning.

Invariant: the log is the whole output, so what the answer lacks is in its notifications.
"""

import os
from pathlib import Path
from urllib.parse import quote

from cg.protocol.detectors import DETECTORS
from cg.protocol.names import path_to_os
from cg.protocol.smells import Smell, SmellsReply, Span
from cg.protocol.version import VERSION
from cgd.smells.replies import TOOL

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"high": "error", "medium": "warning", "low": "note"}
_ROOT = "SRCROOT"

Json = dict[str, object]


def sarif_log(reply: SmellsReply) -> Json:
    notes = [*reply.notes, *(f"{each.file}: {each.reason}" for each in reply.unread)]
    if len(reply.smells) < reply.total:
        notes.append(f"This log has {len(reply.smells):,} of the {reply.total:,} findings.")
    notifications = [{"level": "warning", "message": _message(note)} for note in notes]
    run = {
        "tool": {"driver": {"name": TOOL, "version": VERSION, "rules": list(map(_rule, reply.detectors))}},
        "originalUriBaseIds": {_ROOT: {"uri": Path(path_to_os(reply.root)).as_uri().rstrip("/") + "/"}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(smell, reply.detectors.index(smell.detector)) for smell in reply.smells],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(name: str) -> Json:
    detector = DETECTORS[name]
    return {
        "id": name,
        "shortDescription": _message(name.replace("_", " ").capitalize()),
        "fullDescription": _message(f"Counts {detector.measure}."),
        "help": _message(detector.remedy),
        "properties": {"tags": ["maintainability", detector.level]},
    }


def _result(smell: Smell, rule: int) -> Json:
    return {
        "ruleId": smell.detector,
        "ruleIndex": rule,
        "level": _LEVELS[smell.severity],
        "message": _message(f"{smell.message} {smell.remedy}"),
        "locations": [_location(smell.location) | {"logicalLocations": [{"fullyQualifiedName": smell.entity}]}],
        "relatedLocations": [_location(span) | {"id": number} for number, span in enumerate(smell.related, 1)],
        "properties": {"value": smell.value, "threshold": smell.threshold, "measure": smell.measure},
    }


def _location(span: Span) -> Json:
    artifact = {"uri": quote(os.fsencode(path_to_os(span.file))), "uriBaseId": _ROOT}
    region = {"startLine": span.start_line, "endLine": span.end_line}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _message(text: str) -> Json:
    """Square brackets, as in a file named `[id].ts`, would start a link."""
    return {"text": text.replace("[", r"\[").replace("]", r"\]")}
