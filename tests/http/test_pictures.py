"""What the dashboard is given to draw."""

import itertools


def links(line):
    return [(piece["text"], piece["link"]["target"]) for piece in line["pieces"] if "link" in piece]


def test_a_name_is_a_link_only_where_that_is_sure(web):
    source = """\
class A:
    def get(self, value): ...
class B:
    def get(self, value): ...
def use(a: A, b: B, table: dict, unknown):
    a.get("get")  # get
    a.get(b.get(1))
    a.get(table.get(1))
    unknown.get(1)
"""
    root = web.add("sure", {"m.py": source})
    lines = web.get("/ui/source", project="sure", symbol="use").json["lines"]
    web.client().remove(root)
    assert ["".join(piece["text"] for piece in line["pieces"]) for line in lines] == source.splitlines()[4:]
    assert links(lines[0]) == [("A", "m.py#A"), ("B", "m.py#B")]
    assert [links(line) for line in lines[1:]] == [[("get", "m.py#A.get")], [], [], [("get", None)]]
    beside = [{each["target"] for each in line.get("beside", [])} for line in lines[1:]]
    assert beside == [set(), {"m.py#A.get", "m.py#B.get"}, {"m.py#A.get"}, set()]


def test_pictures_count_what_they_leave_out_and_mark_cycles(web):
    layers = {f"app/l{n}.py": "".join(f"import app.l{m}\n" for m in range(n)) for n in range(7)}
    loop = {
        "app/x/one.py": "import app.y\n",
        "app/x/two.py": "import app.y, app.l0\n",
        "app/y.py": "import app.x.one\n",
    }
    crowd = "def hub(): ...\n" + "".join(f"def user{n}(): hub()\n" for n in range(20))
    root = web.add("layers", layers | loop | {"app/crowd.py": crowd})
    modules = web.get("/ui/modules", project="layers").json
    whole = web.get("/ui/modules", project="layers", folder="app", all_arrows=1).json
    few, more = (
        web.get("/ui/calls", project="layers", symbol="hub", callers=ids).json for ids in ([], "app/crowd.py#hub")
    )
    web.client().remove(root)

    assert {each["path"] for each in modules["modules"] if each["in_cycle"]} == {"app/x/", "app/y.py"}
    assert [(each["source"], each["count"]) for each in modules["dependencies"] if each["closes_cycle"]] == [
        ("app/y.py", 1)
    ]
    chain = {(f"app/l{n + 1}.py", f"app/l{n}.py") for n in range(6)}
    others = {("app/x/", "app/y.py"), ("app/y.py", "app/x/"), ("app/x/", "app/l0.py")}
    assert {(each["source"], each["target"]) for each in modules["arrows"]} == chain | others
    assert len(whole["arrows"]) == len(modules["dependencies"]) == 24
    for a, b in itertools.combinations(modules["boxes"], 2):
        assert any(
            a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at] for at, size in (("x", "width"), ("y", "height"))
        )

    assert [box["label"] for box in few["boxes"]] == ["hub", *(f"user{n}" for n in range(6)), "+ 14 more"]
    assert len(more["boxes"]) == 21
