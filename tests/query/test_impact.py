from cg.protocol.questions import Impact


def reached(reply):
    return [(each.distance, each.relation, each.id.partition("#")[2] or each.file) for each in reply.dependents]


def test_impact_goes_by_distance_and_importers_lead_no_further(shop):
    assert reached(shop.impact("slugify")) == [
        (1, "call", "slugify_all"),
        (1, "call", "show"),
        (1, "reference", "titles"),
        (1, "import", "shop/__init__.py"),
        (1, "import", "shop/views.py"),
        (1, "call", "slugify_twice"),
        (1, "import", "tests/test_text.py"),
        (2, "call", "page"),
        (2, "call", "test_slugify"),
        (3, "call", "site"),
    ]


def test_depth_and_tests_can_be_limited(shop):
    reply = shop.impact("slugify", depth=2, tests=False)
    assert reached(reply)[-1] == (2, "call", "page")
    assert not any(dependent.is_test for dependent in reply.dependents)


def test_a_method_has_all_its_overrides_and_their_calls_at_distance_one(shop):
    assert reached(shop.impact("Field.prepare", depth=1)) == [
        (1, "override", "CharField.prepare"),
        (1, "override", "SlugField.prepare"),
        (1, "override", "DateField.prepare"),
        (1, "super", "CharField.prepare"),
        (1, "super", "SlugField.prepare"),
        (1, "super", "DateField.prepare"),
        (1, "call", "Field.clean"),
        (1, "call", "show"),
        (1, "possible", "show"),
    ]


def test_an_override_has_its_base_and_the_calls_through_it_but_not_its_siblings(shop):
    assert reached(shop.impact("DateField.prepare")) == [
        (1, "base", "Field.prepare"),
        (1, "dispatch", "Field.clean"),
        (1, "possible", "show"),
    ]


def test_a_class_has_its_subclasses_and_the_users_of_its_members(shop):
    subtypes = [name for _, relation, name in reached(shop.impact("Field", depth=1)) if relation == "subtype"]
    assert subtypes == ["CharField", "SlugField", "DateField"]
    assert (1, "call", "checkout") in reached(shop.impact("Cart"))


def test_a_file_has_its_importers_and_the_users_of_its_symbols(shop):
    assert {(1, "import", "shop/views.py"), (1, "call", "show")} <= set(reached(shop.impact("shop/text.py")))


def test_every_call_line_is_given(shop):
    [checkout] = shop.impact("Order.total").dependents
    assert [(line.line, line.text) for line in checkout.lines] == [(13, "order.total()"), (14, "order.total()")]


def test_nothing_is_an_answer(shop):
    assert "nothing in the project is known to depend on it" in shop.text(Impact("unused"))


def test_recursion_is_listed_once(project):
    circle = project({"a.py": "def f():\n    f()\n    g()\ndef g():\n    f()\n"})
    assert reached(circle.impact("f", depth=10**9)) == [(1, "call", "f"), (1, "call", "g")]


def test_a_large_impact_is_summed_up_by_file_and_says_where_it_stopped(project):
    users = "from base import f\n" + "".join(f"def user_{number}(): f()\n" for number in range(200))
    large = project({"base.py": "def f(): pass\n"} | {f"m{number}.py": users for number in range(20)})
    reply, text = large.impact("f"), large.text(Impact("f"))
    assert len(reply.dependents) + sum(file.dependents for file in reply.remaining_files) == reply.page.total == 4020
    assert text.startswith("The walk stopped after distance 1")
    assert "The rest, by file" in text and len(text) < 8000


def test_a_name_on_a_line_of_its_own_is_an_import_only_in_an_import(project):
    lists = project(
        {
            "a.py": "def f(): pass\n",
            "imports.py": "from a import (\n    f,  # Re-exported.\n)\n",
            "uses.py": "from a import f\nprint(\n    f,\n)\n",
            "dotted.py": "import a\nprint(\n    a.f,\n)\n",
        }
    )
    assert reached(lists.impact("f")) == [
        (1, "reference", "dotted.py"),
        (1, "reference", "uses.py"),
        (1, "import", "imports.py"),
        (1, "import", "uses.py"),
    ]


def test_possible_calls_of_a_dependent_are_not_followed_but_named(project):
    source = "def f(): pass\nclass A:\n    def run(self): f()\ndef g(x):\n    x.run()\n"
    reply = project({"a.py": source}).impact("f")
    assert (reached(reply), reply.unfollowed) == ([(1, "call", "A.run")], {"a.py#A.run": 1})
