"""Which of several types with one qualified name a file means.

Invariant: build files are read only to settle that. A project without them, or with broken ones,
links all the rest.
"""

import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree

from cgd.languages.java.words import PROJECTS
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Found

POM = "pom.xml"
_BUILD_FILES = (POM, "build.gradle", "build.gradle.kts")
_GRADLE_PROJECT = re.compile(r"""\bproject\s*\(\s*(?:path\s*[:=]\s*)?["'](?:[\w.:-]*:)?([\w.-]+)["']""")
_TEST_ROOT = re.compile(r"(?:^|/)src/\w*[tT]est\w*/")


def pom_problem(text: str) -> str | None:
    try:
        ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        return f"not valid XML ({error}), so the modules that it depends on are not known"
    return None


def gradle_projects(text: str) -> str:
    """Return the projects that a Gradle script names, separated by spaces."""
    return " ".join(_GRADLE_PROJECT.findall(text))


def visible(resolver: Resolver, path: str, namesakes: list[Found]) -> list[Found]:
    """Narrow namesakes to the file's own module, those that it depends on, or else the nearest by folder."""
    if not _TEST_ROOT.search(path):
        namesakes = [each for each in namesakes if not _TEST_ROOT.search(each.unit.path)] or namesakes
    homes = [_module_of(resolver, each.unit.path) for each in namesakes]
    own = _module_of(resolver, path)
    if own is not None:
        wanted = resolver.remember(_described, own)[1:]
        pairs = [(each, home) for each, home in zip(namesakes, homes, strict=True) if home is not None]
        namesakes = (
            [each for each, home in pairs if home == own]
            or [each for each, home in pairs if resolver.remember(_described, home)[0] in wanted]
            or namesakes
        )
    shared = [len(posixpath.commonpath((path, each.unit.path))) for each in namesakes]
    nearest = [each for each, length in zip(namesakes, shared, strict=True) if length == max(shared)]
    # One module may have variants for later releases (`java9`); the plain one sorts first.
    roots = {f"/{each.unit.path}".partition("/src/")[0] for each in nearest}
    return nearest[:1] if len(roots) == 1 else nearest


def _module_of(resolver: Resolver, path: str) -> str | None:
    """Return the nearest build file above a file."""
    return next(_build_files(resolver, path), None)


def _build_files(resolver: Resolver, path: str) -> Iterator[str]:
    while path:
        path = posixpath.dirname(path)
        yield from filter(resolver.exists, (posixpath.join(path, name) for name in _BUILD_FILES))


def _described(resolver: Resolver, build_file: str) -> tuple[str, ...]:
    """Return a module's name, followed by those of the modules that it depends on."""
    text = resolver.read(build_file) or ""
    folder = posixpath.basename(posixpath.dirname(build_file))
    if not build_file.endswith(POM):
        script = resolver.unit(build_file)  # One in Kotlin is source too, and then is known by its facts.
        return (folder, *((resolver.note(script, PROJECTS) or "") if script else gradle_projects(text)).split())
    if pom_problem(text):
        return (folder,)
    project = ElementTree.fromstring(text)
    needed = project.iterfind("{*}dependencies/{*}dependency/{*}artifactId")
    return (project.findtext("{*}artifactId", folder).strip(), *((each.text or "").strip() for each in needed))
