from cgd.facts import Literal, Result
from cgd.languages import language_named

SOURCE = """\
package shop;

/** Sells things. */
@Route(value = "/orders", methods = {GET, POST})
public class Orders<T extends Item & Priced> extends Base<T> {
    static final String PATH = "/all";
    private int low, high;

    // Finds one.
    @Override
    public <K> T find(K key, String... tags) throws Missing {
        if (key instanceof Id(var n) && n > 0) { return cache.get(() -> new T[] {null}); }
        else { switch (key) { case A, B -> log(Orders::name); default -> { yield 1; } } }
    }
    enum State { OPEN(1) { }, SHUT }
    record Line(int count) { Line { } }
    @interface Audited { String by() default "x"; }
}
"""


def extract(text):
    return language_named("java").extract(text.encode())


def test_symbols_have_kinds_spans_signatures_and_docs():
    symbols = {each.id: each for each in extract(SOURCE).symbols[1:] if "<" not in each.id}
    assert {name: each.kind for name, each in symbols.items()} == {
        "Orders": "class",
        "Orders.PATH": "constant",
        "Orders.low": "field",
        "Orders.high": "field",
        "Orders.find": "method",
        "Orders.State": "enum",
        "Orders.State.OPEN": "constant",
        "Orders.State.SHUT": "constant",
        "Orders.Line": "class",
        "Orders.Line.count": "field",
        "Orders.Line.Line": "constructor",
        "Orders.Audited": "interface",
        "Orders.Audited.by": "method",
    }
    find = symbols["Orders.find"]
    assert (find.start_line, find.name_line, find.end_line) == (10, 11, 14)
    assert find.signature == "public <K> T find(K key, String... tags) throws Missing"
    assert (symbols["Orders"].doc, find.doc, symbols["Orders.PATH"].doc) == ("Sells things.", "Finds one.", "")


def test_annotations_keep_their_arguments_and_branches_their_conditions():
    facts = extract(SOURCE)
    (route,) = facts.symbols[1].decorators
    assert isinstance(route, Result)
    assert dict(facts.calls[route.call].keywords)["value"] == Literal("String", "/orders")
    assert [(each.first_line, each.condition, each.holds) for each in facts.guards] == [
        (12, "key instanceof Id(var n) && n > 0", True),
        (13, "key instanceof Id(var n) && n > 0", False),
        (13, "case A, B", True),
    ]


def test_half_typed_source_gives_facts_and_says_so():
    assert extract(SOURCE).problem is None
    assert language_named("java").prelude().problem is None
    for cut in range(SOURCE.index("{"), len(SOURCE) - 2):
        assert extract(SOURCE[:cut]).problem
        assert extract(SOURCE[:cut] + SOURCE[cut + 3 :]).symbols


def test_cycles_and_syntax_errors_leave_the_rest_linked(check):
    check("""
        === Main.java
        import static Main.*;
        class A extends B { void a() {} }             // @def a a
        class B extends A.Missing { }
        class C extends D { } class D extends C { void d() {} }   // @def d d
        class Main<T extends U, U extends T> {
            void broken() { int x = ; }
            void take(T one) {}
            void take(T[] many) {}
            void main(A a, C c, T t) {
                a.a();                                // @calls a
                c.d();                                // @calls d
                take(t);
                t.gone();                             // @calls - @open gone
            }
        }
    """)


def test_an_annotation_is_referred_to_and_not_called(check):
    check("""
        === Main.java
        @interface Route { String value(); }          // @def route
        class Main {
            static final String PATH = "/";           // @def path
            @Route(PATH)                              // @references route path @calls - @open -
            void main() {}
        }
    """)
