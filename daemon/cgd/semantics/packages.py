"""What a manifest publishes and depends on, and the dependencies that lead into another workspace.

Invariant: two names that a package manager takes for one are spelt alike here.
"""

import msgspec


class Requirement(msgspec.Struct, frozen=True):
    name: str
    version: str
    """As the manifest writes it; empty if any will do."""
    alias: str = ""
    """What the user's code calls the package, if that is not `name`."""
    path: str | None = None
    """Where the manifest says that it lies, from the manifest's folder."""


class Package(msgspec.Struct, frozen=True):
    name: str | None
    """None if the manifest publishes nothing."""
    requirements: tuple[Requirement, ...]


class Dependency(msgspec.Struct, frozen=True):
    """A requirement that another workspace meets. Its folders start with their workspaces' names."""

    family: str
    user: str
    """The folder of the manifest that asks for it."""
    publisher: str
    """The folder of the manifest that publishes it."""
    requirement: Requirement

    @property
    def alias(self) -> str:
        return self.requirement.alias or self.requirement.name
