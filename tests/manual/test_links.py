"""Whatever a page points to is there."""

import re

from manual.pages import PAGES, ROOT, prose


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))
    return [target for target in targets if "://" not in target]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_links_lead_to_pages_and_headings():
    found = {(page, link) for page in PAGES for link in links(page)}
    assert len(found) > 100
    assert not [f"{page.relative_to(ROOT)}: {link}" for page, link in sorted(found) if not leads_somewhere(page, link)]


def test_the_files_that_pages_name_exist():
    own_path = re.compile(r"`((?:daemon/cgd|client/cg|mcp_shim|bench|tests/\w+)/[\w./-]*)`")
    named = {(page.name, path) for page in PAGES for path in own_path.findall(prose(page))}
    assert named
    assert not [(page, path) for page, path in sorted(named) if not (ROOT / path).exists()]


def test_every_page_is_listed():
    for folder in ("docs", "docs/languages", "docs/smells"):
        index = ROOT / ("README.md" if folder == "docs" else f"{folder}/README.md")
        listed = {index.parent / link.partition("#")[0] for link in links(index)}
        assert not set((ROOT / folder).glob("*.md")) - listed - {index}
