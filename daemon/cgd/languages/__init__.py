"""Bytes to facts, and each language's rules for linking them.

Invariant: a language is one folder here, and nothing outside that folder names it. The folder's
`__init__.py` has `LANGUAGES`, and imports nothing heavy; `extract.py` has `extract(source,
language)`; `rules.py` has `RULES`; and a `prelude.*` file, if any, declares the built-in types in
the language's own syntax.
"""

import functools
import importlib
import pkgutil
from fnmatch import fnmatchcase

from cgd.languages.language import Language
from cgd.source import Reading, interpreter


@functools.cache
def all_languages() -> dict[str, Language]:
    folders = sorted(module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
    modules = [importlib.import_module(f"{__name__}.{folder}") for folder in folders]
    return {language.name: language for module in modules for language in module.LANGUAGES}


def language_named(name: str) -> Language:
    return all_languages()[name]


@functools.cache
def _by_extension() -> dict[str, list[Language]]:
    found: dict[str, list[Language]] = {}
    for language in all_languages().values():
        for extension in (*language.extensions, *language.file_names):
            found.setdefault(extension, []).append(language)
    return found


def has_no_extension(path: str) -> bool:
    return "." not in path.rpartition("/")[2][1:]


def candidates(path: str, reading: Reading, head: bytes | None = None) -> list[Language]:
    """Return the languages that a file may be in: by its name, or else by its first bytes, if those are known."""
    name = path.rpartition("/")[2]
    _, dot, extension = name.rpartition(".")
    chosen = [language_named(language) for each, language in reading.extensions if each == dot + extension]
    possible = chosen or _by_extension().get(dot + extension, [])
    if not possible and has_no_extension(name):
        possible = _script_languages(head)
    if reading.languages:
        return [each for each in possible if each.name in reading.languages or each.dialect_of in reading.languages]
    return possible


def _script_languages(head: bytes | None) -> list[Language]:
    if head is None:
        return [each for each in all_languages().values() if each.interpreters]
    program = interpreter(head)
    return [each for each in all_languages().values() if program in each.interpreters]


def detect(possible: list[Language], text: str) -> Language:
    """Choose among a file's candidates: one that recognises its text, or else one that does not look."""
    if len(possible) > 1:
        for language in possible:
            if language.recognises and language.recognises(text):
                return language
    return next((language for language in possible if not language.recognises), possible[0])


def manifest_owner(path: str) -> Language | None:
    name = path.rpartition("/")[2]
    for pattern, language in _manifest_patterns():
        if name.endswith(pattern[-4:]) and fnmatchcase(name, pattern):
            return language
    return None


@functools.cache
def _manifest_patterns() -> list[tuple[str, Language]]:
    return [(pattern, language) for language in all_languages().values() for pattern in language.manifests]
