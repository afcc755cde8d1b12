from cgd.facts import Is
from cgd.languages import language_named

SOURCE = b"""//! The till.

/// Adds up.
/// Twice.
#[inline]
pub fn sum<T>(
    first: T,
) -> T where T: Copy {
    if ready() { work() } else { rest() }
}
#[tokio::test]
async fn checks() {}
#[cfg(all(test, unix))]
mod tests {
    struct Fake;
    impl Fake { fn helper() {} }
}
#[cfg(any(test, unix))]
fn either() {}
#[cfg(not(test))]
fn real() {}
"""


def extract(source):
    return language_named("rust").extract(source)


def test_symbols_and_references(check):
    check("""
        === src/lib.rs
        const LIMIT: u8 = 1;                // @def limit @symbol LIMIT constant
        static COUNT: u8 = LIMIT;           // @symbol COUNT variable @references limit
        struct Cart {                       // @def cart @symbol Cart struct
            size: u8,                       // @def size @symbol Cart.size field
        }
        enum Mode {                         // @def mode @symbol Mode enum
            Off,                            // @def off @symbol Mode.Off constant
        }
        trait Sized2 {}                     // @symbol Sized2 trait
        type Carts = Vec<Cart>;             // @symbol Carts type @references cart
        macro_rules! nothing { () => {} }   // @symbol nothing macro
        mod inner {                         // @symbol inner module
            fn f() {}                       // @symbol inner.f function
        }
        impl Cart {
            fn size(&self) -> u8 {          // @def getter @symbol Cart.size~2 method
                let _ = Mode::Off;          // @references mode off
                let _ = Self::size;         // @references getter @calls -
                let size = Cart { size: 1 };    // @instantiates cart @references size
                drop(size);                 // @references -
                self.size                   // @references size @from getter
            }
        }
    """)


def test_spans_signatures_docs_and_guards():
    facts = extract(SOURCE)
    total = next(symbol for symbol in facts.symbols if symbol.name == "sum")
    assert facts.symbols[0].doc == "The till."
    assert (total.start_line, total.name_line, total.end_line) == (5, 6, 10)
    assert total.signature == "pub fn sum<T>(first: T) -> T where T: Copy"
    assert total.doc == "Adds up.\nTwice."
    assert [(guard.condition, guard.holds) for guard in facts.guards] == [("ready()", True), ("ready()", False)]


def test_tests_are_marked_and_code_that_also_ships_is_not():
    marked = {symbol.id for symbol in extract(SOURCE).symbols if symbol.flags & Is.TEST}
    assert marked == {"checks", "tests", "tests.Fake", "tests.Fake.helper"}


def test_a_file_cut_anywhere_keeps_what_came_before():
    source = b"fn first() {}\n" + SOURCE + b"macro_rules! m { ($($a:expr),*) => { $(f($a);)* } } use a::{b, c::*};"
    for end in range(14, len(source)):
        assert "first" in {symbol.name for symbol in extract(source[:end]).symbols}
