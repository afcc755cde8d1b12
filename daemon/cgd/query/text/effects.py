"""The text of effects and roles, within other answers."""

from collections.abc import Iterable

from cg.protocol.questions import Effect, Role

_VERBS = {"read": "reads", "write": "writes", "use": "uses"}
_OBJECTS = {"database": "the database", "cache": "the cache", "file": "files"}
_OTHERS = {"http": "calls out over HTTP", "queue": "queues", "mail": "sends mail", "process": "starts a process"}
_MOST_OBJECTS = 8


def effects_phrase(effects: Iterable[Effect]) -> str:
    """Return such as `reads Order, User; writes Order; sends mail`."""
    objects: dict[str, dict[str, None]] = {}
    for effect in effects:
        verb = _OTHERS.get(effect.kind) or _VERBS[effect.action]
        model = f"by {effect.model}" if effect.model and effect.kind == "mail" else effect.model
        objects.setdefault(verb, {})[model or _OBJECTS.get(effect.kind, "a job" * (effect.kind == "queue"))] = None
    return "; ".join(f"{verb} {some(list(filter(None, names)))}".rstrip() for verb, names in objects.items())


def some(names: list[str], most: int = _MOST_OBJECTS) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def role_and_effects(role: Role | None, effects: list[Effect]) -> list[str]:
    lines = [f"Role: {role.name} ({role.evidence})"] if role else []
    return [*lines, f"Effects: {effects_phrase(effects)}"] if effects else lines
