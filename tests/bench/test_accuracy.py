"""The accuracy benchmark, from recipe to table, on a wheel that pip finds in a folder."""

import gzip
import hashlib
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "bench" / "accuracy.py"
SOURCE = "def a(): ...\ndef b(): ...\ndef c(x):\n    a()\n    b()\n    x.a()\n    c(1)\n"
ANSWERS = """file\tfirst_line\tline\tname\ttargets
m.py\t4\t4\ta\tm.py:1:a
m.py\t5\t5\tb\texternal
m.py\t6\t6\ta\tm.py:1:a
"""


@pytest.fixture
def bench(tmp_path):
    wheel = tmp_path / "tiny-1.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("tiny/m.py", SOURCE)
        archive.writestr("tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n")
        archive.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    recipe = {"language": "python", "registry": "pypi-wheel", "package": "tiny", "version": "1.0", "root": "tiny"}
    for name, content in (("tiny", wheel.read_bytes()), ("tampered", b"")):
        digest = hashlib.sha256(content).hexdigest()
        (tmp_path / f"{name}.json").write_text(json.dumps(recipe | {"archive_sha256": digest}))
        (tmp_path / f"{name}.tsv.gz").write_bytes(gzip.compress(ANSWERS.encode()))
    env = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    command = [sys.executable, SCRIPT, "--data", tmp_path, "--tool", "cg"]
    return lambda *words: subprocess.run([*command, *words], env=env, capture_output=True, text=True, check=False)


def test_edges_are_right_wrong_or_unjudged_and_another_archive_is_refused(bench):
    done = bench("--show", "5")
    assert "| tiny | python | 2 | 0.500 | 0.500 | 33.3% |" in done.stdout
    for sample in ("wrong m.py:5", "missed m.py:6", "unjudged m.py:7"):
        assert sample in done.stdout
    assert "tiny: cg is short" in done.stderr
    assert "tampered: not measured" in done.stderr
    assert done.returncode == 1


def test_a_name_that_matches_nothing_is_an_error(bench):
    done = bench("tiny", "typo")
    assert done.returncode == 2
    assert "matches typo" in done.stderr
