"""Source trees for the benchmarks, fetched by recipe and cached.

Invariant: a tree is the one that its recipe pins. Archives come through the machine's own pip, npm or
apt-get and are checked by digest, and the cache is keyed by all that decides a tree's content.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Literal

import msgspec

DATA = Path(__file__).resolve().parent / "data"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "codegraphd-bench"
_APT_SOURCES = Path("/etc/apt/sources.list.d/debian.sources")


class CorpusError(Exception):
    """A recipe cannot be read, or its tree cannot be had on this machine."""


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    name: str = ""
    """The stem of its file."""
    language: str
    registry: Literal["pypi-sdist", "pypi-wheel", "npm", "deb", "deb-src"]
    package: str
    version: str
    archive_sha256: str
    root: str
    """The folder of the archive that is the tree."""
    keep: tuple[str, ...] = ()
    """If any, the only paths under `root` that are kept."""
    oracle: str = ""
    """What wrote the answers, if it has any."""


def recipes(folder: Path, patterns: Sequence[str] = ()) -> list[Recipe]:
    """Return a folder's recipes, or those whose names match a glob. Choosing none is an error, not a pass."""
    files = sorted(folder.glob("*.json"))
    for pattern in patterns or ["*"]:
        if not any(fnmatch(file.stem, pattern) for file in files):
            known = ", ".join(file.stem for file in files) or "none"
            raise CorpusError(f"No recipe in {folder} matches {pattern}. It has: {known}.")
    return [_read(file) for file in files if any(fnmatch(file.stem, each) for each in patterns or ["*"])]


def _read(file: Path) -> Recipe:
    try:
        return msgspec.structs.replace(msgspec.json.decode(file.read_bytes(), type=Recipe), name=file.stem)
    except msgspec.DecodeError as error:
        raise CorpusError(f"{file} is not a recipe: {error}") from error


def tree(recipe: Recipe) -> Path:
    """Return a recipe's tree. It is shared, so work on a copy."""
    key = hashlib.sha256(repr((recipe.archive_sha256, recipe.root, recipe.keep)).encode()).hexdigest()[:12]
    target = CACHE / key / recipe.name
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        scratch = Path(folder)
        root = _unpack(_download(recipe, scratch), scratch / "unpacked") / recipe.root
        for path in recipe.keep:
            (scratch / "kept" / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).rename(scratch / "kept" / path)
        (scratch / "kept" if recipe.keep else root).rename(target)
    return target


def _download(recipe: Recipe, scratch: Path) -> Path:
    package, version = recipe.package, recipe.version
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", f"{package}=={version}"]
    apt = _apt_with_sources(scratch / "apt") if recipe.registry == "deb-src" else ["apt-get"]
    commands = {
        "pypi-sdist": [*pip, "--no-binary", package],
        "pypi-wheel": [*pip, "--only-binary", package],
        "npm": ["npm", "pack", "--silent", f"{package}@{version}"],
        "deb": [*apt, "download", "--quiet", f"{package}={version}"],
        "deb-src": [*apt, "source", "--quiet", "--download-only", f"{package}={version}"],
    }
    folder = scratch / "archive"
    folder.mkdir()
    _run(commands[recipe.registry], folder)
    for archive in folder.iterdir():
        if hashlib.sha256(archive.read_bytes()).hexdigest() == recipe.archive_sha256:
            return archive
    raise CorpusError(f"What was downloaded as {package} {version} does not have the digest in its recipe.")


def _apt_with_sources(folder: Path) -> list[str]:
    """Return an apt-get command that sees Debian's source packages, and leaves the system's lists alone."""
    if not _APT_SOURCES.exists():
        raise CorpusError(f"Debian's source packages are found through {_APT_SOURCES}, which is missing.")
    (folder / "lists" / "partial").mkdir(parents=True)
    (folder / "debian.sources").write_text(re.sub(r"(?m)^Types:.*", "Types: deb-src", _APT_SOURCES.read_text()))
    apt = [
        "apt-get",
        f"-oDir::Etc::SourceList={os.devnull}",
        f"-oDir::Etc::SourceParts={folder}",
        f"-oDir::State::Lists={folder / 'lists'}",
        f"-oDir::Cache={folder}",
    ]
    _run([*apt, "update"], folder)
    return apt


def _unpack(archive: Path, folder: Path) -> Path:
    if archive.suffix == ".deb":
        _run(["dpkg", "-x", str(archive), str(folder)], archive.parent)
    else:
        shutil.unpack_archive(archive, folder, "zip" if archive.suffix == ".whl" else None)
    return folder


def _run(command: list[str], folder: Path) -> None:
    if not shutil.which(command[0]):
        raise CorpusError(f"It is fetched with {command[0]}, which is not on the path.")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        cure = " It needs Debian 12, after `apt-get update`." if command[0] == "apt-get" else ""
        raise CorpusError(f"`{' '.join(command)}` failed: {done.stderr.strip()[-300:]}{cure}")
