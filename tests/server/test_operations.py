"""Every operation is whole: documented, parsed, and a method of the client."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from cg.cli.grammar import parse
from cg.client import Client
from cg.protocol.catalog import OPERATIONS
from cg.protocol.parameters import parameters, summary

DOCS = Path(__file__).parents[2] / "docs"


def test_the_reference_is_current():
    page = runpy.run_path(str(DOCS / "make_reference.py"))["page"]()
    assert (DOCS / "reference.md").read_text(encoding="utf-8") == page, "run `make docs`"


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.command)
def test_an_operation_is_documented_and_has_a_method_and_an_example_that_parses(operation):
    assert summary(operation)
    assert all(parameter.description for parameter in parameters(operation))
    assert callable(getattr(Client, re.sub(r"\B(?=[A-Z])", "_", operation.__name__).lower()))
    program, *words = shlex.split(operation.example.partition(" > ")[0])
    assert (program, parse(words, "/").command) == ("cg", operation.command)
