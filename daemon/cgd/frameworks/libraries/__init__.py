"""What libraries make of a project's code: the types of query chains, and the effects of calls.

Invariant: a model is known by what it descends from or is made by, never by its name, and a chain
that no rule covers stays open. To add a library, add one file that sets `LIBRARIES` to a list of
`semantics.library.Library`; it is found by being there. An ORM builds on `frameworks.orm.Orm`.
"""

import functools
import importlib
import pkgutil

from cgd.semantics.library import Libraries, Library


@functools.cache
def all_libraries() -> Libraries:
    found: dict[str, dict[str, Library]] = {}
    for module in sorted(each.name for each in pkgutil.iter_modules(__path__)):
        for library in importlib.import_module(f"{__name__}.{module}").LIBRARIES:
            found.setdefault(library.family, {}).update(dict.fromkeys(library.names, library))
    return found
