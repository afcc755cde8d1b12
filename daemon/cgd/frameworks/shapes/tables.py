"""Route tables: lists of entries, each of which is an endpoint or holds a further list.

Invariant: each entry is a router of its own, declared by the file that it is written in, and a list
only mounts its entries. So a list may be built anywhere, of parts from any files.
"""

from abc import abstractmethod

from cgd.frameworks.declarations import Mount
from cgd.frameworks.framework import Framework
from cgd.frameworks.reader import Reader
from cgd.frameworks.things import Thing, Things


class Tables(Framework):
    @abstractmethod
    def entries(self, reader: Reader, thing: Thing) -> list[str]:
        """Return the keys of the entries that an item of a list stands for."""

    def keys(self, reader: Reader, table: Things) -> list[str]:
        return [key for item in reader.items(table) for key in self.entries(reader, item)]

    def mount(self, reader: Reader, router: str, table: Things, path: str = "") -> bool:
        """Mount all of a table's entries, and tell whether it has any."""
        found = self.keys(reader, table)
        for key in found:
            reader.declare(Mount(router, key, path))
        return bool(found)
