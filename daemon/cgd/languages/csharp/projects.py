"""Which project a file is in, what that refers to, and which namespaces it uses everywhere.

Invariant: project files only settle doubts and add global usings. A workspace without them, or
with broken ones, links all the rest.
"""

import posixpath
import re
from fnmatch import fnmatchcase
from xml.etree import ElementTree

from cgd.languages.folders import upwards
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Found

_SHARED_SETTINGS = "Directory.Build.props"
_PROPERTY = re.compile(r"\$\(([A-Za-z_]\w*)\)", re.ASCII)


def problem(text: str) -> str | None:
    try:
        ElementTree.fromstring(text.lstrip("\ufeff"))
    except ElementTree.ParseError as error:
        return f"not valid XML ({error}), so its project references and global usings are not known"
    return None


def project_of(resolver: Resolver, path: str) -> str:
    """Return the path of a file's project, or ""."""
    return resolver.remember(_project_at, posixpath.dirname(path))[0]


def _project_at(resolver: Resolver, folder: str) -> tuple[str]:
    """One named after its folder is looked for first: listing a folder makes each new file in it cause a relink."""
    for each in upwards(folder)[:-1]:
        if resolver.exists(usual := f"{each}/{posixpath.basename(each)}.csproj"):
            return (usual,)
    listed = (path for each in upwards(folder) for path in resolver.files_in(each) if path.endswith(".csproj"))
    return (next(listed, ""),)


def _items(resolver: Resolver, path: str, tag: str, attribute: str = "Include") -> list[dict[str, str]]:
    """Return the items that have an attribute, with the file's own properties expanded in it."""
    text = resolver.read(path) if path else None
    if text is None or problem(text):
        return []
    root = ElementTree.fromstring(text.lstrip("\ufeff"))
    found = [each.attrib for each in root.iterfind(f".//{{*}}{tag}") if attribute in each.attrib]
    for item in found:
        item[attribute] = _PROPERTY.sub(
            lambda used: root.findtext(f"{{*}}PropertyGroup/{{*}}{used[1]}", used[0]), item[attribute]
        )
    return found


def _paths(resolver: Resolver, project: str, tag: str, attribute: str) -> tuple[str, ...]:
    """Return the paths or patterns that a project's items name, relative to the workspace."""
    written = [each for item in _items(resolver, project, tag, attribute) for each in item[attribute].split(";")]
    folder = posixpath.dirname(project)
    return tuple(posixpath.normpath(posixpath.join(folder, each.strip().replace("\\", "/"))) for each in written)


def _compile_item(resolver: Resolver, project: str, attribute: str, path: str) -> bool:
    patterns = resolver.remember(_paths, project, "Compile", attribute)
    return any(fnmatchcase(path, each.replace("**/", "*")) for each in patterns)


def _compiles(resolver: Resolver, project: str, path: str) -> bool:
    is_inside = project_of(resolver, path) == project and not _compile_item(resolver, project, "Remove", path)
    return is_inside or _compile_item(resolver, project, "Include", path)


def _reachable(resolver: Resolver, project: str) -> tuple[str, ...]:
    found = [project]
    for each in found:
        referred = dict.fromkeys(resolver.remember(_paths, each, "ProjectReference", "Include"))
        found += [path for path in referred if path not in found and resolver.exists(path)]
    return tuple(found)


def visible(resolver: Resolver, project: str, namesakes: list[Found]) -> list[Found]:
    """Narrow namesakes to those that a project compiles, or else to those of the projects that it refers to."""
    for homes in ((project,), resolver.remember(_reachable, project)):
        if found := [each for each in namesakes if any(_compiles(resolver, home, each.unit.path) for home in homes)]:
            return found
    return namesakes


def usings(resolver: Resolver, project: str) -> tuple[tuple[str, bool, str], ...]:
    """Return each `<Using>` item's name, whether it is static, and its alias."""
    shared = (posixpath.join(each, _SHARED_SETTINGS) for each in upwards(posixpath.dirname(project)))
    files = (project, next(filter(resolver.exists, shared), ""))
    return tuple(
        (item["Include"], item.get("Static", "").lower() == "true", item.get("Alias", ""))
        for file in files
        for item in _items(resolver, file, "Using")
    )
