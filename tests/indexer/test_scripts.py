"""A file with no extension is known by its first line."""

from support.daemon import write_files

PYTHON = "def main(): ...\nmain()\n"
JAVASCRIPT = "function main() {}\nmain()\n"


def callers(client, root):
    return {each["source"] for each in client.export(root) if each["type"] == "edge"}


def test_scripts_are_indexed_and_their_look_alikes_are_not(workspace, client):
    root = workspace(
        {
            "bin/direct": f"#!/usr/bin/python3.12 -u\n{PYTHON}",
            "bin/launched": f"#! /usr/bin/env -S NODE_ENV=test node --no-warnings\r\n{JAVASCRIPT}",
            "bin/shell": f"#!/bin/sh python\n{PYTHON}",
            "bin/longer": f"#!/usr/bin/env nodemon\n{JAVASCRIPT}",
            "bin/late": f"\n#!/usr/bin/python\n{PYTHON}",
            "bin/compiled": bytes(range(256)),
            "notes.txt": f"#!/usr/bin/python\n{PYTHON}",
            "LICENSE": "words\n" * 200_000,
        }
    )
    assert callers(client, root) == {"bin/direct", "bin/launched"}
    details = client.status(root).workspaces[0].details
    assert [*details.left_out, *details.problems] == []


def test_a_script_follows_its_first_line_and_the_languages_setting(workspace, client):
    root = workspace({"one": f"#!/usr/bin/python\n{PYTHON}", "two": JAVASCRIPT})
    write_files(root, {"one": PYTHON, "two": f"#!/usr/bin/env node\n{JAVASCRIPT}"})
    assert callers(client, root) == {"two"}
    write_files(root, {"one": f"#!/usr/bin/python\n{PYTHON}", ".cg.toml": 'languages = ["python"]\n'})
    assert callers(client, root) == {"one"}
