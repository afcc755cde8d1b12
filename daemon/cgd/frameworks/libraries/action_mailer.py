"""Rails's Action Mailer: a call on a mailer's class runs the instance method, and gives a message to deliver."""

from msgspec.structs import replace

from cgd.facts import Call, Role
from cgd.frameworks import orm
from cgd.semantics.library import Effect, Library, Supplied
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Entries, External, Function, Instance, Unit, Values

_MAILER, _MESSAGE = "mailer", "message"


class ActionMailer(Library):
    family = "ruby"
    names = ("ActionMailer::Base",)

    def inherited(
        self, resolver: Resolver, owner: Class | Instance | Function, via: External, name: str, found: Entries
    ) -> Entries:
        if not isinstance(owner, Class) or orm.declared(found) or not name[:1].islower():
            return found
        mailer = Supplied(_MAILER, 1, library=self, sort=_MAILER, subject=owner.symbol)
        return self.member(resolver, mailer, name, Role.CALLABLE) or found

    def member(self, resolver: Resolver, owner: External, name: str, role: int) -> Entries | None:
        if not isinstance(owner, Supplied) or owner.subject is None:
            return None
        method = replace(owner, depth=2, method=name)
        if owner.sort == _MESSAGE or name == "with":
            return (method,) if name.startswith(("deliver", "with")) else ()
        actions = orm.by_proxy(resolver.members(Instance(owner.subject), name, Role.CALLABLE))
        return actions and (*actions, method)

    def called(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Values | None:
        if not isinstance(callee, Supplied) or callee.sort == _MESSAGE:
            return None
        return (replace(callee, depth=1, method="", sort=_MAILER if callee.method == "with" else _MESSAGE),)

    def effect(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Effect | None:
        if isinstance(callee, Supplied) and callee.sort == _MESSAGE:
            return Effect("mail", "send", callee.subject)
        return None


LIBRARIES = [ActionMailer()]
