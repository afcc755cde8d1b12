import pytest

from cg.protocol.questions import Files

TREE = ["a.py", "app/[id]/page.py", "app/i/page.py", "src/a.py", "src/deep/b.py", "src2/c.py"]


@pytest.fixture
def tree(project):
    return project(dict.fromkeys(TREE, "def f(): pass\n") | {"README.md": "text"})


def paths(reply):
    return sorted(entry.path for entry in reply.entries)


def test_folders_files_and_globs(tree):
    expected = {
        None: TREE,
        "src": ["src/a.py", "src/deep/b.py"],
        "./src/": ["src/a.py", "src/deep/b.py"],
        "a.py": ["a.py"],
        "src/*.py": ["src/a.py"],
        "src/**/*.py": ["src/a.py", "src/deep/b.py"],
        "{b,c}.py": ["src/deep/b.py", "src2/c.py"],
        "app/[id]": ["app/[id]/page.py"],
        "../src": [],
    }
    assert {pattern: paths(tree.files(pattern)) for pattern in expected} == expected


def test_text_names_each_folder_once(tree):
    assert tree.text(Files(depth=1)).splitlines()[1:] == [
        "app/ 2 files, 2 symbols",
        "src/ 2 files, 2 symbols",
        "src2/ 1 file, 1 symbol",
        "a.py 1",
    ]
    assert tree.text(Files("src")).splitlines()[1:] == ["src/", "  a.py 1", "src/deep/", "  b.py 1"]


def test_a_large_tree_is_folded_unless_a_limit_is_given(project):
    large = project({f"part{n % 3}/a_module_with_a_rather_long_name_{n}.py": "x = 1\n" for n in range(300)})
    entries = large.files().entries
    assert [(entry.path, entry.files) for entry in entries if entry.is_folder] == [("part1", 100), ("part2", 100)]
    assert sum(entry.files for entry in entries) == 300
    assert len(large.files(limit=1000).entries) == 300
