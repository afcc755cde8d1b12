from cg.protocol.questions import Callees, Callers


def callers(reply):
    return [(call.relation, call.caller.partition("#")[2]) for call in reply.calls]


def test_callers_are_grouped_by_file_with_tests_last(shop):
    assert shop.text(Callers("slugify")).splitlines() == [
        "shop/text.py#slugify:1-3 def slugify(value)",
        "3 calls (1 in tests)",
        "1 other reference: see impact",
        "Calls:",
        "shop/text.py",
        "  7 slugify_all: return [slugify(value) for value in values]",
        "shop/views.py",
        "  9 show: field.prepare(slugify(title))",
        "Calls in tests:",
        "tests/test_text.py",
        "  5 slugify_twice: return slugify(value)",
    ]


def test_tests_that_are_not_listed_are_still_counted(shop):
    reply = shop.callers("slugify", tests=False)
    assert callers(reply) == [("direct", "slugify_all"), ("direct", "show")]
    assert [count.count for count in reply.counts if count.is_test] == [1]


def test_dispatched_and_possible_calls_stand_apart_and_a_siblings_super_call_is_neither(shop):
    assert callers(shop.callers("CharField.prepare")) == [
        ("direct", "SlugField.prepare"),
        ("direct", "show"),
        ("dispatch", "Field.clean"),
        ("possible", "show"),
    ]


def test_an_override_that_calls_the_member_on_another_object_is_dispatched(project):
    source = """
class Shape:
    def draw(self): pass
class Dot(Shape):
    def draw(self): pass
class Frame(Shape):
    def draw(self, inner: Shape):
        super().draw()
        Shape.draw(self)
        inner.draw()
"""
    assert [call.text for call in project({"a.py": source}).callers("Dot.draw").calls] == ["inner.draw()"]


def test_a_constructor_is_called_by_making_its_class_or_one_that_inherits_it(shop):
    assert callers(shop.callers("Field.__init__")) == [("direct", "DateField.__init__"), ("direct", "show")]
    assert callers(shop.callers("DateField.__init__")) == [("direct", "page")]
    assert callers(shop.callers("DateField")) == [("direct", "page")]


def test_a_constructor_that_another_base_hides_is_not_called(project):
    source = """
class A:
    def __init__(self): pass
class B(A): pass
class C(A):
    def __init__(self): pass
class D(B, C): pass
B()
D()
"""
    diamond = project({"a.py": source})
    assert [call.text for call in diamond.callers("A.__init__").calls] == ["B()"]
    assert [call.text for call in diamond.callers("C.__init__").calls] == ["D()"]


def test_the_callers_of_namesakes_are_kept_apart(shop):
    assert [(call.symbol, call.line) for call in shop.callers("total").calls] == [
        ("shop/cart.py#Order.total", 13),
        ("shop/cart.py#Order.total", 14),
        ("shop/cart.py#Cart.total", 12),
    ]


def test_callees_are_grouped_by_file_and_leave_out_what_leaves_the_project(shop):
    assert shop.text(Callees("show")).splitlines()[1:] == [
        "3 calls, 1 possible call",
        "Calls:",
        "shop/fields.py",
        '  CharField:14 at 8: field = CharField("title")',
        "  CharField.prepare:15 at 9: field.prepare(slugify(title))",
        "shop/text.py",
        "  slugify:1 at 9",
        "Possible calls:",
        "  prepare at 10: anything.prepare(title)",
    ]


def test_the_callees_of_a_class_are_those_of_its_members(shop):
    assert [call.callee for call in shop.callees("Field").calls] == ["shop/fields.py#Field.prepare"]


def test_a_long_list_is_cut_says_what_is_left_and_can_be_paged(project):
    many = project({"a.py": "def f(x): pass\n" + "f('an argument of some length')\n" * 600})
    first, text = many.callers("f"), many.text(Callers("f"))
    assert len(text) < 8000
    assert text.splitlines()[-1] == f"{600 - len(first.calls)} more: offset={len(first.calls)}"
    rest = many.callers("f", offset=first.page.next_offset, limit=1000)
    assert [call.line for call in first.calls + rest.calls] == list(range(2, 602))
    assert rest.page.next_offset is None


def test_a_long_line_is_cut_around_the_call(project):
    line = f"x = [{'1, ' * 100}wanted(){', 2' * 100}]"
    [call] = project({"a.py": f"def wanted(): pass\n{line}\n" + "y = 1\n" * 20}).callers("wanted").calls
    assert "wanted()" in call.text and len(call.text) < 150


def test_arguments_on_later_lines_are_quoted(project):
    [call] = project({"a.py": "def f(*a): pass\nf(\n    len(x),\n    2\n)\nother = 1\n"}).callers("f").calls
    assert call.text == "f(len(x), 2 )"


def test_a_property_s_reads_are_its_calls_but_handing_a_method_over_is_none(project):
    source = """\
class Box:
    @property
    def size(self): ...
    def open(self): ...
class Crate(Box):
    @property
    def size(self): ...
def use(box: Box, crate: Crate):
    print(crate.size)
    print(box.size)
    print(box.open)
"""
    client = project({"a.py": source})
    size, opening = client.callers("Crate.size"), client.callers("Box.open")
    assert ([(call.line, call.relation) for call in size.calls], size.references) == (
        [(9, "direct"), (10, "dispatch")],
        0,
    )
    assert (opening.calls, opening.references) == ([], 1)
