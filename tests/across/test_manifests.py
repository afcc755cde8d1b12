"""Each kind of manifest links an application to a library, by types and not by names."""

import pytest

from support.repository import edit

# In each, `lib` has `connect`, whose result has `send`. `stranger` has the same code as `app`, but no dependency.
PYTHON = {
    "lib": {
        "pyproject.toml": '[project]\nname = "Wire_Kit"\n',
        "src/wire/__init__.py": "from wire.line import connect\n",
        "src/wire/line.py": """
            class Line:
                def send(self, text): ...
            def connect() -> Line: ...
        """,
    },
    "manifest": ("pyproject.toml", '[project]\nname = "NAME"\n', "dependencies = ['wire-kit[fast] >=2.1; os_name']\n"),
    "code": ("main.py", "import wire\ndef run():\n    wire.connect().send('a')\n"),
    "break": ("src/wire/line.py", ("self, text", "self, text, mode")),
    "asks": ("wire-kit", ">=2.1"),
}
TYPESCRIPT = {
    "lib": {
        "package.json": '{"private": true, "workspaces": ["packages/*"]}',
        "packages/wire/package.json": '{"name": "@acme/wire", "main": "dist/index.js"}',
        "packages/wire/src/index.ts": """
            export class Line { send(text: string): void {} }
            export function connect(): Line { return new Line() }
        """,
    },
    "manifest": ("package.json", '{"name": "NAME"', ', "dependencies": {"wire": "npm:@acme/wire@^2.1.0"}', "}"),
    "code": ("main.ts", "import { connect } from 'wire'\nfunction run() {\n  connect().send('a')\n}\n"),
    "break": ("packages/wire/src/index.ts", ("text: string", "text: string, mode: number")),
    "asks": ("@acme/wire", "^2.1.0"),
}
GO = {
    "lib": {
        "go.mod": "module example.com/wire/v2\n",
        "wire.go": 'package wire\nimport "example.com/wire/v2/line"\nfunc Connect() *line.Line { return nil }\n',
        "line/line.go": "package line\ntype Line struct{}\nfunc (l *Line) Send(text string) {}\n",
    },
    "manifest": ("go.mod", "module example.com/NAME\n", "require (\n\texample.com/wire/v2 v2.1.0 // indirect\n)\n"),
    "code": ("main.go", 'package main; import "example.com/wire/v2"\nfunc run() {\n\twire.Connect().Send("a")\n}\n'),
    "break": ("line/line.go", ("text string", "text string, mode int")),
    "asks": ("example.com/wire/v2", "v2.1.0"),
}
RUST = {
    "lib": {
        "Cargo.toml": '[package]\nname = "wire-kit"\nedition = "2021"\n',
        "src/lib.rs": "mod line;\npub fn connect() -> line::Line { line::Line }\n",
        "src/line.rs": "pub struct Line;\nimpl Line { pub fn send(&self, text: &str) {} }\n",
    },
    "manifest": (
        "Cargo.toml",
        '[package]\nname = "NAME"\nedition = "2021"\n',
        '[dependencies]\nwire-kit.workspace = true\n[workspace.dependencies]\nwire-kit = "2.1"\n',
    ),
    "code": ("src/main.rs", 'use wire_kit::connect;\nfn run() {\n    connect().send("a");\n}\n'),
    "break": ("src/line.rs", ("text: &str", "text: &str, mode: u8")),
    "asks": ("wire-kit", "2.1"),
}


@pytest.mark.parametrize("case", [PYTHON, TYPESCRIPT, GO, RUST], ids=["pyproject", "package.json", "go.mod", "Cargo"])
def test_a_library_sees_its_users_and_what_an_edit_breaks_there(lone_daemon, register, case):
    (manifest, start, dependency, *end), (file, code) = case["manifest"], case["code"]
    app = register("app", {manifest: "".join([start.replace("NAME", "app"), dependency, *end]), file: code})
    alone = list(lone_daemon.client(app).export())
    lib = register("lib", case["lib"])
    # `user` brings the stranger into the joined index.
    stranger = {f"stranger/{manifest}": "".join([start.replace("NAME", "stranger"), *end]), f"stranger/{file}": code}
    other = register("other", {manifest: "", **stranger, f"user/{manifest}": (app / manifest).read_text()})
    client = lone_daemon.client(lib)

    def calls():
        return [each for each in client.callers("send", all=True).calls if each.relation != "possible"]

    (call,) = calls()
    assert (call.caller, call.line) == (f"app/{file}#run", 3)
    assert (call.crossing.publisher, call.crossing.package, call.crossing.version) == ("lib", *case["asks"])
    assert not client.callers("send").calls
    assert list(lone_daemon.client(app).export()) == alone

    edit(lib, dict([case["break"]]))
    review = client.changes(check=True, all=True)
    assert [(each.file, each.line, each.sure) for each in review.breaks] == [(f"app/{file}", 3, True)]
    assert review.exit_status() == 1
    assert client.changes(check=True).exit_status() == 0

    edit(other, {f"user/{file}": code})
    edit(app, {manifest: (dependency, "")})
    assert [each.file for each in calls()] == [f"other/user/{file}"]


def test_requirements_and_poetry_count_and_so_does_a_dependency_of_a_dependency(lone_daemon, register):
    lib = register("lib", PYTHON["lib"])
    poetry = '[tool.poetry]\nname = "middle"\n[tool.poetry.dependencies]\n"wire.kit" = {version = "^2"}\n'
    register("middle", {"pyproject.toml": poetry, "middle.py": "from wire import connect\nconnect()\n"})
    pinned = "# Pinned.\n-r other.txt\nmiddle==1.0 \\\n  --hash=sha256:00\n"
    register("app", {"requirements.txt": pinned, "main.py": "from wire import connect\nconnect()\n"})
    calls = lone_daemon.client(lib).callers("connect", all=True).calls
    assert {each.file: each.crossing.version for each in calls} == {"app/main.py": None, "middle/middle.py": "^2"}


def test_a_type_of_a_library_implements_an_interface_of_its_user(lone_daemon, register):
    lib = register("lib", GO["lib"])
    code = 'package main\ntype Sender interface{ Send(string) }\nfunc run(s Sender) { s.Send("a") }\n'
    register("app", {"go.mod": "module app\nrequire example.com/wire/v2 v2.0.0\n", "main.go": code})
    (call,) = lone_daemon.client(lib).callers("Line.Send", all=True).calls
    assert (call.caller, call.relation, call.crossing.user) == ("app/main.go#run", "dispatch", "app")
