"""Each detector's page is its test: it fires on the marked lines of the page's examples, and on no others."""

import re
import tomllib
from pathlib import Path

import pytest

from cg.protocol.detectors import DETECTORS, LEFT_OUT, OTHER_NAMES
from support.daemon import write_files

PAGES = Path(__file__).parents[2] / "docs" / "smells"
EXAMPLE = re.compile(r'```\w+ title="(.+?)"\n(.*?)```', re.DOTALL)


def page(name):
    return (PAGES / f"{name}.md").read_text(encoding="utf-8")


def with_thresholds(client, root, thresholds):
    lines = [f"{name} = {value}" for name, value in thresholds.items()]
    write_files(root, {".cg.toml": "\n".join(["[smells.thresholds]", *lines])})
    reply = client.smells(project=str(root), only="all", limit=10_000)
    assert reply.notes == []
    return reply.smells


@pytest.fixture(scope="module")
def examples(client, tmp_path_factory):
    root = tmp_path_factory.mktemp("pages").resolve()
    for name in DETECTORS:
        write_files(root / name, dict(EXAMPLE.findall(page(name))))
    client.init(root)
    yield root
    client.remove(root)


@pytest.fixture(scope="module")
def found(client, examples):
    settings = [text for name in DETECTORS for text in re.findall(r"```toml\n(.*?)```", page(name), re.DOTALL)]
    tables = [tomllib.loads(text)["smells"]["thresholds"] for text in settings]
    return with_thresholds(client, examples, {name: value for table in tables for name, value in table.items()})


@pytest.mark.parametrize("name", DETECTORS)
def test_a_detector_fires_where_its_page_says_and_not_on_the_look_alike(found, name):
    fires, _, look_alike = page(name).partition("## Does not fire")
    marked = [
        (f"{name}/{file}", number)
        for file, text in EXAMPLE.findall(fires)
        for number, line in enumerate(text.split("\n"), 1)
        if line.endswith("# fires")
    ]
    assert marked
    assert EXAMPLE.search(look_alike)
    own = [each for each in found if each.detector == name and each.location.file.startswith(f"{name}/")]
    assert [(each.location.file, each.location.start_line) for each in own] == marked
    assert all(each.value > each.threshold for each in own)


def test_every_threshold_has_an_effect(client, examples, found):
    reached = {name: max(each.value for each in found if each.detector == name) for name in DETECTORS}
    assert with_thresholds(client, examples, reached) == []


def test_the_overview_accounts_for_every_name_with_its_threshold_and_default():
    overview = page("README")
    for name, each in DETECTORS.items():
        assert (
            f"| [`{name}`]({name}.md) | {each.threshold} {each.measure} | {'on' if each.by_default else 'off'} |"
            in overview
        )
    for name, meaning in OTHER_NAMES.items():
        assert f"| `{name}` | `{meaning}` |" in overview
    for name, reason in LEFT_OUT.items():
        assert f"| `{name}` | {reason[0].upper()}{reason[1:]}. |" in overview
