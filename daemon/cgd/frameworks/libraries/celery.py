"""Celery's tasks: `task.delay()` sends the function to a queue."""

from cgd.facts import Call
from cgd.semantics.library import Effect, Library, Supplied
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Entries, External, Function, Instance, Unit

TASKS = ("celery.shared_task", "celery.Celery.task", "celery.task", "celery.current_app.task")
_SENDING = ("delay", "apply_async", "delay_on_commit")


class Celery(Library):
    family = "python"
    names = TASKS

    def inherited(
        self, resolver: Resolver, owner: Class | Instance | Function, via: External, name: str, found: Entries
    ) -> Entries:
        if name not in _SENDING:
            return found
        return (Supplied(via.name, 2, library=self, sort="task", subject=owner.symbol, method=name),)

    def effect(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Effect | None:
        return Effect("queue", "send", callee.subject) if isinstance(callee, Supplied) else None


LIBRARIES = [Celery()]
