"""Damaged source, manifests, settings, diffs and maps: no fault, no crash and no hang."""

import json
import re
import runpy
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
import tomlkit
from hypothesis import example, given

from cg.protocol.errors import OperationError
from cgd import languages
from cgd.source import Reading
from support.daemon import write_files
from support.fuzzing import faults_logged, fuzz, json_values, mutated, randoms, with_a_wrong_value
from support.mapper import Mapper
from support.repository import commit

TESTS = Path(__file__).parents[1]
SAMPLES = {each.stem: runpy.run_path(str(each))["FILES"] for each in sorted(TESTS.glob("workspace/samples/*.py"))}
FAULT = re.compile("a fault in|crashed|took over|met a bug")
MANIFESTS = {
    "package.json": {
        "name": "app",
        "main": "a.ts",
        "workspaces": ["lib/*"],
        "exports": {".": {"import": "./a.ts"}, "./*": ["./*.ts"]},
        "imports": {"#a": "./a.ts"},
        "dependencies": {"next": "1", "lib": "file:lib"},
    },
    "tsconfig.json": {
        "extends": ["./tsconfig.json"],
        "references": [{"path": "."}],
        "compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["./*"]}, "outDir": "dist", "rootDir": "."},
    },
    "compile_commands.json": [
        {"directory": "/b", "file": "a.c", "arguments": ["cc", "-Iinc"]},
        {"directory": "/b", "file": "a.c", "command": "cc -I inc"},
    ],
    "pyproject.toml": {
        "project": {"name": "app", "dependencies": ["lib>1"], "optional-dependencies": {"a": ["b"]}},
        "tool": {
            "setuptools": {"package-dir": {"": "src"}, "packages": {"find": {"where": ["src"]}}},
            "poetry": {"packages": [{"include": "a", "from": "src"}], "dependencies": {"a": "1"}},
        },
    },
    "Cargo.toml": {
        "package": {"name": "app", "edition": "2021"},
        "lib": {"name": "app", "path": "src/lib.rs"},
        "bin": [{"name": "b", "path": "src/b.rs"}],
        "dependencies": {"lib": {"path": "lib", "package": "x"}, "w": {"workspace": True}},
        "workspace": {"members": ["lib"], "dependencies": {"w": {"path": "."}}},
    },
}
USERS = {
    "a.ts": "import a from 'app'; import b from 'app/b'; import c from '#a'; import d from '@/a'; import 'lib'; a();\n",
    "pages/index.ts": "export default function page() {}\n",
    "a.c": '#include "a.h"\nint main(void) { return f(); }\n',
    "a.py": "import lib, a.b\nlib.f()\n",
    "src/lib.rs": "use lib::f;\nfn g() { f(); w::h(); app::g(); }\n",
    "src/b.rs": "fn main() { app::g(); }\n",
}
SETTINGS = (
    'version = 1\nexclude = ["a/**/*.py", "!b"]\nlanguages = ["go"]\n[extensions]\n".x" = "go"\n[map]\nfolder = "m"\n'
)


@contextmanager
def indexed(daemon, root, files):
    """Index files, and check afterwards that none met a fault."""
    client = daemon.client(write_files(root, files))
    client.init()
    yield client
    details = client.status(root).workspaces[0].details
    faults = [each for each in (*details.left_out, *details.problems) if FAULT.search(each.reason)]
    assert not faults, (root, faults, faults_logged(daemon))
    client.remove()
    shutil.rmtree(root)


def versions(random, samples=SAMPLES, damage=mutated):
    return {
        f"{sample}/{name}": damage(random.choice(texts), random)
        for sample in samples
        for name, texts in SAMPLES[sample].items()
    }


def test_the_samples_have_every_language():
    names = [name for files in SAMPLES.values() for name in files]
    found = {each.dialect_of or each.name for name in names for each in languages.candidates(name, Reading(), b"")}
    assert found == {each.dialect_of or each.name for each in languages.all_languages().values()}


@fuzz(1)
@given(randoms)
def test_damaged_source_and_manifests(fuzzed, tmp_path_factory, random):
    files = {f"{copy}/{name}": text for copy in range(4) for name, text in versions(random).items()}
    files["enum.pas"] = "unit A;\ninterface\ntype T = (U);\nimplementation\nprocedure T.Run; begin end;\nend.\n"
    files["stray.ex"] = "def(b: 1, c|: 2"
    with indexed(fuzzed, tmp_path_factory.mktemp("source").resolve(), files) as client:
        assert sum(each.get("kind") == "calls" for each in client.export()) > 10


@fuzz(1)
@given(randoms)
def test_damage_as_a_diff(fuzzed, tmp_path_factory, random):
    chosen = random.sample(list(SAMPLES), 5)
    sound = versions(random, chosen, lambda text, _: text)
    root = commit(write_files(tmp_path_factory.mktemp("diff").resolve(), sound))
    with indexed(fuzzed, root, {}) as client:
        write_files(root, versions(random, chosen))
        for name in random.sample(sorted(sound), 4):
            (root / name).unlink()
        changes = client.changes(limit=1000)
        assert changes.files
        assert not FAULT.search(str([changes, client.affected(), client.smells(since="HEAD")]))


@fuzz(1)
@given(randoms, json_values)
def test_manifests_with_values_of_the_wrong_type(fuzzed, tmp_path_factory, random, drawn):
    files = {}
    for copy in range(25):
        value = random.choice([drawn, drawn, "", "/", "../..", "*", "**/*/*", "\0", 1, True, [], [[]], {}, {"": {}}])
        files |= {f"{copy}/{name}": text for name, text in USERS.items()}
        for name, document in MANIFESTS.items():
            files[f"{copy}/{name}"] = spelt(name, with_a_wrong_value(document, value, random))
    files["compile_commands.json"] = files["0/compile_commands.json"]  # Only the top one is used.
    with indexed(fuzzed, tmp_path_factory.mktemp("manifests").resolve(), files) as client:
        assert client.search("page").page.total == 25


def spelt(name, document):
    try:
        return tomlkit.dumps(document) if name.endswith(".toml") else json.dumps(document)
    except (TypeError, ValueError):  # TOML has no null, and a table at the top.
        return json.dumps(document)


@pytest.fixture(scope="module")
def small(fuzzed, tmp_path_factory):
    mapped = TESTS / "projectmap/fixtures/version1"
    root = shutil.copytree(mapped, tmp_path_factory.mktemp("small").resolve(), dirs_exist_ok=True)
    (root / "project-map").rename(root / ".project-map")
    fuzzed.client(root).init()
    return root


@fuzz(15)
@given(randoms.map(lambda random: mutated(SETTINGS, random)))
@example("a = " + "1" * 5000)
@example("a = " + "[" * 5000)
def test_damaged_settings(fuzzed, small, text):
    write_files(small, {".cg.toml": text})
    assert fuzzed.client(small).config_show().settings
    assert not FAULT.search(str(fuzzed.client(small).files()))
    (small / ".cg.toml").unlink()


@pytest.fixture(scope="module")
def model(fuzzed, small):
    with Mapper(fuzzed, small) as session:
        yield session


@fuzz(20)
@given(randoms, json_values)
def test_damaged_maps(fuzzed, small, model, random, value):
    sound = TESTS / "projectmap/fixtures/version1/project-map"
    shutil.rmtree(small / ".project-map")
    files = {str(file.relative_to(sound)): file.read_text() for file in sorted(sound.rglob("*.*"))}
    name = random.choice(list(files))
    if name.endswith(".txt") or random.random() < 0.3:
        files[name] = mutated(files[name], random)
    else:
        documents = [files[name]] if name.endswith(".json") else files[name].splitlines()
        files[name] = "".join(
            json.dumps(with_a_wrong_value(json.loads(each), value, random)) + "\n" for each in documents
        )
    write_files(small / ".project-map", files)
    client = fuzzed.client(small)
    for ask in (client.map_events, client.map_plans, client.map_report, lambda: client.summary("docs")):
        try:
            ask()
        except OperationError as error:
            assert not FAULT.search(str(error))
    batch = model.attempt("get_batch")  # Which fails on a bug.
    model.attempt("read", file_path="docs/tax.md")
    model.attempt("create_event", file_path="docs/tax.md", theme="Tax", description="How tax is reckoned.")
    model.attempt("complete_batch", batch_id=batch.get("batch_id") or "1")
    for tool in ("rebuild_parent_events", "recover_scan", "recover_get_batch", "sync", "finalize"):
        model.attempt(tool)
