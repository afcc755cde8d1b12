"""What `changes` claims to be broken, in each language, and the look-alikes that it must not claim.

A line that a case expects ends in a label: `@name`. The sets are exact.
"""

import re
from functools import cache
from itertools import groupby, zip_longest

import pytest

from support.daemon import write_files
from support.repository import commit, dedented, edit, restore

FILES = {
    "py/shop/__init__.py": "from shop.tax import rate  # @reexport\n",
    "py/shop/tax.py": """
        import math

        def rate(region, year=0):
            return math.floor(year)  # @math

        def logged(function):
            return lambda *given: function("log", *given)

        @logged
        def audit(entry):
            pass

        def spare():
            pass
        """,
    "py/shop/cart.py": """
        from dataclasses import dataclass

        class Cart:
            def __init__(self, owner):
                self.owner = owner

            def total(self):
                return self.fee()  # @fee

            def fee(self):
                return 0

        class Gift(Cart):
            def fee(self):
                return 1

        @dataclass
        class Saved(Cart):
            owner: str

        class Proxy:
            def __getattr__(self, name):
                return print

            def send(self):
                pass
        """,
    "py/shop/quote.py": "def rate(parcel):\n    pass\n",
    "py/shop/checkout.py": """
        from shop import quote
        from shop.cart import Cart, Proxy, Saved
        from shop.tax import audit, rate as vat  # @import

        try:
            from shop.tax import spare  # @optional
        except ImportError:
            spare = None

        def pay(carrier, given):
            vat("eu")  # @vat
            vat("eu", year=1)  # @keyword
            vat(*given)  # @spread
            quote.rate(1)  # @quote
            carrier.rate(1)
            audit("paid")  # @audit
            cart = Cart("me")  # @new
            cart.total()  # @total
            carrier.total()
            Saved("me")  # @saved
            Proxy().send()  # @proxy

        def refuses():
            vat(1, 2, 3, 4, 5)  # @wrong
        """,
    "py/main.py": "from shop import rate  # @barrel\n\nrate('us')  # @through\n",
    "ts/tax.ts": """
        export function rate(region: string): number { return 1; }
        export class Cart {
          constructor(owner: string) {}
          total(): number { return 0; }
        }
        export function pick(a: string): void;
        export function pick(a: string, b: number): void;
        export function pick(a: string, b?: number): void {}
        """,
    "ts/pay.ts": """
        import { Cart, pick } from "./tax"; // @ts_class
        import { rate } from "./tax"; // @ts_import
        export function pay(other: any) {
          rate("eu"); // @ts_rate
          other.rate("eu");
          const cart = new Cart("me"); // @ts_new
          cart.total(); // @ts_total
          pick("a"); // @ts_one
          pick("a", 1); // @ts_two
        }
        """,
    "js/tax.js": "export function rate(region) {}\n",
    "js/pay.js": "import { rate } from './tax.js'; // @js_import\nrate('eu'); // @js_rate\n",
    "go/go.mod": "module example.com/shop\n",
    "go/tax/tax.go": """
        package tax

        func Rate(region string) int { return 1 }

        func Pair() (int, int) { return 1, 2 }

        func Add(a int, b int) int { return a + b }

        type Cart struct{}

        func (c *Cart) Total() int { return 0 }
        """,
    "go/tax/more.go": "package tax\n\nfunc More() int { return Rate(`us`) } // @go_sibling\n",
    "go/main.go": """
        package main

        import "example.com/shop/tax"

        func main() {
            tax.Rate("eu") // @go_rate
            tax.Add(tax.Pair())
            cart := &tax.Cart{}
            cart.Total() // @go_total
        }
        """,
    "rs/Cargo.toml": '[package]\nname = "shop"\n',
    "rs/src/tax.rs": """
        pub fn rate(region: &str) -> u32 { 1 }
        pub struct Cart;
        impl Cart {
            pub fn total(&self) -> u32 { 0 }
        }
        """,
    "rs/src/lib.rs": """
        mod tax;
        use tax::rate; // @rs_use
        pub fn pay(cart: tax::Cart) {
            rate("eu"); // @rs_rate
            cart.total(); // @rs_total
            tax::Cart::total(&cart); // @rs_path
        }
        """,
    "java/shop/Tax.java": """
        package shop;
        public class Tax {
            public Tax(String name) {}
            public static int rate(String region) { return 1; }
            public int total() { return 0; }
            public String toString() { return ""; }
        }
        """,
    "java/shop/Pay.java": """
        package shop;
        class Pay {
            void pay() {
                Tax.rate("eu"); // @java_rate
                Tax tax = new Tax("vat"); // @java_new
                tax.total(); // @java_total
                tax.toString(); // @java_string
            }
        }
        """,
    "c/tax.h": "int c_rate(int region);\n",
    "c/tax.c": '#include "tax.h"\nint c_rate(int region) { return 1; }\n',
    "c/pay.c": '#include "tax.h"\nint c_pay(void) {\n  return c_rate(1); // @c_rate\n}\n',
    "cpp/cart.hpp": "class Basket {\n public:\n  int total(int tax);\n  int count() { return 0; }\n};\n",
    "cpp/cart.cpp": '#include "cart.hpp"\nint Basket::total(int tax) { return tax; }\n',
    "cpp/pay.cpp": """
        #include "cart.hpp"
        void settle(Basket& basket) {
          basket.total(1); // @cpp_total
          basket.count(); // @cpp_count
        }
        """,
}

TAX, CART, CHECKOUT = "py/shop/tax.py", "py/shop/cart.py", "py/shop/checkout.py"
RATE_USES = "reexport import vat keyword spread wrong barrel through"
RUST_STAND_INS = """pub struct Cart;
impl std::fmt::Display for Cart { fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { Ok(()) } }
macro_rules! twice { ($a:expr) => { $a }; }
fn show(cart: Cart) { cart.to_string(); twice!(1); }"""

# Each case has its edits, the lines that are surely broken, and those that are only doubted.
CASES = {
    "required parameter": ({TAX: ("region, year", "region, kind, year")}, "vat keyword through", ""),
    "optional parameter": ({TAX: ("year=0", "year=0, kind=None")}, "", ""),
    "renamed keyword": ({TAX: ("year", "when")}, "keyword", ""),
    "swapped parameters": ({TAX: ("region, year=0", "year, region=0")}, "keyword", ""),
    "renamed function": ({TAX: ("def rate", "def levy")}, RATE_USES, ""),
    "removed module": ({TAX: None}, f"{RATE_USES} audit", "optional"),
    "removed submodule": (
        {"py/shop/quote.py": None, CHECKOUT: ("import quote", "import quote # @sub")},
        "sub quote",
        "",
    ),
    "moved, and passed on": (
        {
            TAX: ("def rate(", "from shop.levy import rate\ndef old("),
            "py/shop/levy.py": "def rate(region, year=0): ...",
        },
        "",
        "",
    ),
    "no longer passed on": ({"py/shop/__init__.py": ""}, "barrel through", ""),
    "removed import": ({TAX: ("import math\n", "")}, "math", ""),
    "caught import": ({TAX: ("def spare", "def other")}, "", "optional"),
    "decorated": ({TAX: ("audit(entry", "audit(log, entry")}, "", "audit"),
    "constructor": ({CART: ("self, owner", "self, owner, shop")}, "new", "saved"),
    "removed method": ({CART: ("def total", "def amount")}, "total", ""),
    "left to subclasses": ({CART: ("def fee(self):\n        return 0", "pass")}, "", "fee"),
    "members at run time": ({CART: ("def send", "def post")}, "", "proxy"),
    "wrong before, in a renamed function": ({CHECKOUT: ("def refuses", "def rejects")}, "", ""),
    "wrong before, in a renamed file": ({CHECKOUT: None, "py/shop/paying.py": FILES[CHECKOUT]}, "", ""),
    "new wrong call": ({"py/new.py": "from shop import rate\nrate()  # @fresh\n"}, "fresh", ""),
    "new test of a wrong call": ({"py/test_new.py": "from shop import rate\nrate()  # @fresh\n"}, "", "fresh"),
    "argument dropped": ({CHECKOUT: ('Cart("me")', "Cart()")}, "new", ""),
    "new use of a removed name": (
        {"py/new.py": "from shop.tax import logged  # @fresh\n", TAX: ("logged", "traced")},
        "fresh",
        "",
    ),
    "new unknown name": ({"py/new.py": "from shop.tax import nothing  # @fresh\n"}, "", "fresh"),
    "half-typed file": ({TAX: ("def rate(region, year=0):", "x = = 1\ndef levy(year):")}, "", RATE_USES),
    "ts parameter": ({"ts/tax.ts": ("region: string", "region: string, year: number")}, "ts_rate", ""),
    "ts optional": ({"ts/tax.ts": ("region: string", "region: string, year?: number, kind = 1")}, "", ""),
    "ts constructor": ({"ts/tax.ts": ("owner: string", "")}, "ts_new", ""),
    "ts overload": ({"ts/tax.ts": ("export function pick(a: string): void;", "")}, "ts_one", ""),
    "ts method": ({"ts/tax.ts": ("total", "amount")}, "ts_total", ""),
    "ts not exported": ({"ts/tax.ts": ("export function rate", "function rate")}, "ts_import ts_rate", ""),
    "ts removed": ({"ts/tax.ts": None}, "ts_class ts_import ts_rate ts_new ts_one ts_two", ""),
    "js parameter": ({"js/tax.js": ("region", "region, year")}, "", "js_rate"),
    "js renamed": ({"js/tax.js": ("rate", "levy")}, "js_import js_rate", ""),
    "go parameter": ({"go/tax/tax.go": ("region string", "region string, year int")}, "go_rate go_sibling", ""),
    "go variadic": ({"go/tax/tax.go": ("region string", "region string, years ...int")}, "", ""),
    "go renamed": ({"go/tax/tax.go": ("Rate", "Levy")}, "go_rate go_sibling", ""),
    "go method": ({"go/tax/tax.go": ("Total", "Amount")}, "go_total", ""),
    "go moved in its package": ({"go/tax/tax.go": None, "go/tax/levy.go": FILES["go/tax/tax.go"]}, "", ""),
    "go several results": (
        {"go/new.go": 'package main\nimport "example.com/shop/tax"\nvar n = tax.Add(tax.Pair())'},
        "",
        "",
    ),
    "rust parameter": ({"rs/src/tax.rs": ("&self", "&self, tax: u32")}, "rs_total rs_path", ""),
    "rust receiver": ({"rs/src/tax.rs": ("&self", "&mut self")}, "", ""),
    "rust macro and to_string": ({"rs/src/tax.rs": ("pub struct Cart;", RUST_STAND_INS)}, "", ""),
    "rust receiver now unknown": ({"rs/src/lib.rs": ("cart: tax::Cart", "cart: outside!()")}, "", ""),
    "rust renamed": ({"rs/src/tax.rs": ("fn rate", "fn levy")}, "rs_use rs_rate", ""),
    "rust method": ({"rs/src/tax.rs": ("total", "amount")}, "rs_total rs_path", ""),
    "java parameter": ({"java/shop/Tax.java": ("String region", "String region, int year")}, "java_rate", ""),
    "java overload": (
        {"java/shop/Tax.java": ("public int total", "int total(int a) { return a; }\nint total")},
        "",
        "",
    ),
    "java varargs": ({"java/shop/Tax.java": ("String region", "String region, int... years")}, "", ""),
    "java constructor": ({"java/shop/Tax.java": ("String name", "")}, "java_new", ""),
    "java method": ({"java/shop/Tax.java": ("total", "amount")}, "java_total", ""),
    "java inherited": ({"java/shop/Tax.java": ("toString", "describe")}, "", ""),
    "c parameter": (dict.fromkeys(["c/tax.h", "c/tax.c"], ("int region", "int region, int year")), "c_rate", ""),
    "c variadic": (dict.fromkeys(["c/tax.h", "c/tax.c"], ("int region", "int region, ...")), "", ""),
    "c renamed": (dict.fromkeys(["c/tax.h", "c/tax.c"], ("c_rate", "c_levy")), "c_rate", ""),
    "c++ parameter": (dict.fromkeys(["cpp/cart.hpp", "cpp/cart.cpp"], ("int tax", "int tax, int y")), "cpp_total", ""),
    "c++ default in the header": (
        {"cpp/cart.hpp": ("int tax", "int tax, int y = 0"), "cpp/cart.cpp": ("int tax", "int tax, int y")},
        "",
        "",
    ),
    "c++ method": ({"cpp/cart.hpp": ("count", "size")}, "cpp_count", ""),
}


@pytest.fixture(scope="module")
def root(client, tmp_path_factory):
    folder = commit(write_files(tmp_path_factory.mktemp("breaks").resolve(), dedented(FILES)))
    client.init(folder)
    yield folder
    client.remove(folder)


def label(broken):
    found = re.search(r"@(\w+)$", broken.text)
    return found[1] if found else f"{broken.file}:{broken.line}"


def folder_of(case):
    return next(iter(CASES[case][0])).partition("/")[0]


@pytest.fixture(scope="module")
def breaks_of(client, root):
    """A comparison starts a process, so one is shared by a case of each folder."""
    by_folder = [list(cases) for _, cases in groupby(sorted(CASES, key=folder_of), folder_of)]
    rounds = [tuple(filter(None, cases)) for cases in zip_longest(*by_folder)]

    @cache
    def compared(cases):
        restore(root)
        for case in cases:
            edit(root, CASES[case][0])
        return client.changes(project=str(root), check=True, limit=500).breaks

    def breaks(case):
        found = compared(next(cases for cases in rounds if case in cases))
        return [each for each in found if each.file.startswith(f"{folder_of(case)}/")]

    return breaks


@pytest.mark.parametrize("case", CASES)
def test_breaks(breaks_of, case):
    _, sure, doubted = CASES[case]
    found = {True: set(), False: set()}
    for broken in breaks_of(case):
        found[broken.sure].add(label(broken))
    assert found == {True: set(sure.split()), False: set(doubted.split())}, breaks_of(case)
