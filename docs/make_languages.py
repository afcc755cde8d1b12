"""Write the table of languages, and the sampled figures in accuracy.md. Run it with `make docs`.

Invariant: nothing here is typed twice. Names and extensions come from the code, the kinds of edge
from what the marker tests assert, and figures from the last section of each language's page.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from cgd.languages import all_languages, candidates, detect
from cgd.languages.language import Language
from cgd.source import Reading

DOCS = Path(__file__).resolve().parent
_ACCURACY = DOCS / "accuracy.md"
_BEGIN, _END = "<!-- sampled languages: written by `make docs` -->", "<!-- end of sampled languages -->"
_HEADINGS = ("Project", "Right of 50 edges", "Linked of 30 calls", "Files without a parse error")
_FILE = re.compile(r'^ *=== (\S[^\n]*)\n(.*?)(?=^ *=== |^ *"""|\Z)', re.MULTILINE | re.DOTALL)
_CLAIM = re.compile(r" @(\w+) (?!-)")
_LINKS = {
    "calls": "calls",
    "instantiates": "calls",
    "imports": "imports",
    "references": "references",
    "extends": "inheritance",
    "implements": "inheritance",
    "overrides": "overrides",
}
_METHOD = """\
A *model-labelled sample* is 50 edges drawn at random from one real project's graph, and 30 calls to the project's
own code drawn at random from its source, each judged against the source by a language model. No compiler checked
them, and samples this small show only large faults: 50 right of 50 is in keeping with one edge in 17 being wrong.
"""
_INTRODUCTION = f"""\
# Languages

<!-- Written by `make docs`. -->

Every language has symbols with their signatures and docs. *Linked* lists the kinds of edge that its tests assert; its
page says how they are found, and the limits. `cg status PATH` counts a project's files in any other language.

{_METHOD}
"""


def pages() -> dict[Path, str]:
    """Return the text that each generated page should have."""
    folders: dict[str, list[Language]] = defaultdict(list)
    for language in all_languages().values():
        folders[language.package.rpartition(".")[2]].append(language)
    links = _asserted_links()
    overview, figures = [], []
    for folder, languages in folders.items():
        page = _page_of(folder, languages[0])
        samples = _samples(page) if page.exists() else []
        names = ", ".join(f"[`{each.name}`]({page.name})" if page.exists() else f"`{each.name}`" for each in languages)
        extensions = " ".join(dict.fromkeys(f"`{one}`" for each in languages for one in each.extensions))
        kinds = [kind for kind in dict.fromkeys(_LINKS.values()) if kind in links[languages[0].package]]
        overview.append((names, extensions, ", ".join(kinds), _measured(page, samples)))
        figures += [(f"[{_title(page)}](languages/{page.name})", *sample) for sample in samples]
    table = _table(("Language", "Extensions", "Linked", "Measured"), overview)
    before, after = _around_markers()
    section = f"{_BEGIN}\n\n{_METHOD}\n{_table(('Language', *_HEADINGS), figures)}\n{_END}"
    return {DOCS / "languages" / "README.md": _INTRODUCTION + table, _ACCURACY: before + section + after}


def _page_of(folder: str, language: Language) -> Path:
    """A folder with no page of its own is described on its family's."""
    own = DOCS / "languages" / f"{folder}.md"
    return own if own.exists() else own.with_stem(language.family)


def _title(page: Path) -> str:
    return page.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def _samples(page: Path) -> list[tuple[str, ...]]:
    section = page.read_text(encoding="utf-8").partition("\n## Measured\n")[2]
    lines = [line for line in section.splitlines() if line.startswith("|")]
    rows = [tuple(cell.strip() for cell in line.strip("| ").split("|")) for line in lines]
    if rows and (rows[0] != _HEADINGS or any(len(row) != len(_HEADINGS) for row in rows)):
        raise ValueError(f"The table under 'Measured' in {page} must have the columns {', '.join(_HEADINGS)}")
    return rows[2:]


def _measured(page: Path, samples: list[tuple[str, ...]]) -> str:
    if samples:
        results = [f"{right} of 50 edges right, {linked} of 30 calls linked" for _, right, linked, _ in samples]
        return f"Model-labelled sample: {'; '.join(results)}"
    return "[Against a compiler](../accuracy.md)" if page.exists() and _is_compared(page) else "Not measured"


def _is_compared(page: Path) -> bool:
    """Whether the written part of accuracy.md names the language."""
    written = "".join(_around_markers())
    return bool(re.search(rf"\|\s*{re.escape(_title(page).split()[0])}[\s,|]", written, re.IGNORECASE))


def _asserted_links() -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for tests in (DOCS.parent / "tests" / "languages").glob("test_*.py"):
        for path, text in _FILE.findall(tests.read_text(encoding="utf-8")):
            if possible := candidates(path, Reading(), text.lstrip().encode()):
                claimed = (_LINKS[marker] for marker in _CLAIM.findall(text) if marker in _LINKS)
                found[detect(possible, text).package].update(claimed)
    return found


def _around_markers() -> tuple[str, str]:
    before, _, rest = _ACCURACY.read_text(encoding="utf-8").partition(_BEGIN)
    if _END not in rest:
        raise ValueError(f"{_ACCURACY} must have the lines {_BEGIN} and {_END}")
    return before, rest.partition(_END)[2]


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    return "".join(f"| {' | '.join(line)} |\n" for line in (headings, ("---",) * len(headings), *rows))


if __name__ == "__main__":
    for path, content in pages().items():
        path.write_text(content, encoding="utf-8")
