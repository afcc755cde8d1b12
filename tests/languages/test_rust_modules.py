def test_the_module_tree_use_trees_and_reexports(check):
    check("""
        === Cargo.toml
        [package]
        name = "shop"
        edition = "2021"
        === src/lib.rs
        mod billing;                        // @imports src/billing.rs
        mod shipping;                       // @imports src/shipping/mod.rs
        #[path = "../extra/odd.rs"]
        mod strange;
        mod inline { pub mod deep; pub fn near() {} }   // @def near near
        pub use billing::{self as money, tax::{rate as vat}};   // @references vat src/lib.rs#billing
        fn root() {                         // @def root
            vat();                          // @calls vat @from root
            money::tax::rate();             // @calls vat
            shipping::rate();               // @calls postage
            strange::odd();                 // @calls odd
            inline::deep::dive();           // @calls dive
            rate();                         // @calls - @open rate
            std::process::id();             // @calls - @open -
        }
        mod sealed { fn f() { root(); } }   // @calls - @open root
        === src/billing.rs
        pub mod tax;
        === src/billing/tax.rs
        use crate::shipping::rate as postage;   // @imports src/shipping/mod.rs @references postage
        pub fn rate() {                     // @def vat
            super::super::root();           // @calls root
            postage();                      // @calls postage
        }
        === src/shipping/mod.rs
        pub fn rate() { self::rate(); }     // @def postage @calls postage
        === src/inline/deep.rs
        pub fn dive() { super::near(); }    // @def dive @calls near
        === extra/odd.rs
        pub fn odd() { crate::root(); }     // @def odd @calls root
    """)


def test_globs_bring_only_what_is_visible_and_yield_to_names(check):
    check("""
        === src/lib.rs
        mod a;
        mod b;
        mod child;
        mod outer;
        use a::*;
        use b::*;
        use Shape::*;
        enum Shape {
            Round(u8),                      // @def round
        }
        fn own() {}                         // @def own
        fn run() {
            shared();                       // @calls b_shared
            own();                          // @calls own
            Round(1);                       // @calls round
        }
        === src/a.rs
        fn shared() {}
        pub fn own() {}
        pub use crate::b::*;
        === src/b.rs
        pub use crate::a::*;
        pub fn shared() {}                  // @def b_shared
        === src/outer/mod.rs
        mod inner;
        fn hidden() {}                      // @def hidden
        === src/outer/inner.rs
        use crate::outer::*;
        fn run() { hidden(); }              // @calls hidden
        === src/child.rs
        use crate::outer::*;
        fn peek() { hidden(); }             // @calls - @open hidden
        use super::*;
        fn run() {
            own();                          // @calls own
            shared();                       // @calls b_shared
            absent();                       // @calls - @open absent
        }
    """)


def test_workspaces_and_renamed_dependencies(check):
    check("""
        === Cargo.toml
        [workspace]
        members = ["app", "crates/*"]
        [workspace.dependencies]
        shop-core = { path = "crates/core" }
        === crates/core/Cargo.toml
        [package]
        name = "shop-core"
        === crates/core/src/lib.rs
        pub fn start() {}                   // @def core
        === crates/db/Cargo.toml
        [package]
        name = "shop-db"
        [lib]
        path = "db.rs"
        === crates/db/db.rs
        pub fn start() {}                   // @def db
        === crates/log/Cargo.toml
        [package]
        name = "log"
        === crates/log/src/lib.rs
        pub fn start() {}
        === app/Cargo.toml
        [package]
        name = "app"
        edition = "2021"
        [dependencies]
        shop-core.workspace = true
        storage = { package = "shop-db", path = "../crates/db" }
        log = "0.4"
        === app/src/lib.rs
        pub fn start() {}                   // @def library
        === app/src/main.rs
        use storage::start as open;         // @imports crates/db/db.rs
        fn start() {}                       // @def binary
        fn main() {
            shop_core::start();             // @calls core
            open();                         // @calls db
            log::start();                   // @calls - @open -
            shop_db::start();               // @calls - @open start
            app::start();                   // @calls library
            crate::start();                 // @calls binary
        }
    """)


def test_the_first_edition_starts_use_paths_at_the_root(check):
    check("""
        === Cargo.toml
        [package]
        name = "old"
        === src/lib.rs
        mod a;
        mod b { pub fn f() {} }             // @def outer f
        === src/a.rs
        use b::f;
        mod b { pub fn f() {} }             // @def inner f
        fn run() {
            f();                            // @calls outer
            b::f();                         // @calls inner
            ::b::f();                       // @calls outer
        }
    """)


def test_cfg_chooses_linux_with_the_default_features(check):
    check("""
        === Cargo.toml
        [package]
        name = "port"
        edition = "2021"
        [features]
        default = ["full"]
        full = ["fast"]
        === src/lib.rs
        #[cfg(windows)] fn open() {}
        #[cfg(all(unix, not(target_os = "macos")))] fn open() {}    // @def unix
        #[cfg(feature = "nightly")] fn sum() {}
        #[cfg(not(feature = "fast"))] fn sum() {}
        #[cfg(feature = "fast")] fn sum() {}                        // @def fast
        #[cfg(windows)] fn lone() {}                                // @def lone
        #[cfg(set_by_build_script)] fn wide() {}
        #[cfg(set_otherwise)] fn wide() {}
        cfg_if::cfg_if! {
            if #[cfg(windows)] { mod windows; pub use windows::*; }
            else { mod other; pub use other::*; }
        }
        fn run() {
            open();                         // @calls unix
            sum();                          // @calls fast
            wide();                         // @calls - @open wide
            lone();                         // @calls lone
            spawn();                        // @calls spawn
        }
        === src/windows.rs
        pub fn spawn() {}
        === src/other.rs
        pub fn spawn() {}                   // @def spawn
    """)


def test_macros_are_called_and_their_arguments_are_code(check):
    check("""
        === src/lib.rs
        #[macro_use]
        mod macros;
        mod user;
        pub struct Cart;
        impl Cart {
            pub fn new() -> Cart { Cart }   // @def new
            pub fn total(&self) -> u8 { 0 } // @def total
        }
        === src/macros.rs
        macro_rules! cart {                 // @def macro
            ($($item:expr),*) => { $crate::Cart::new() };   // @calls new @from macro
        }
        === src/user.rs
        use crate::Cart;
        fn cart() {}
        lazy_static! { static ref SHARED: Cart = Cart::new(); }     // @calls new
        thread_local!(static LOCAL: Cart = Cart::new());
        fn run(c: Cart, maybe: Option<Cart>) {
            cart!().total();                                // @calls macro total
            assert_eq!(c.total(), 1, "{}", "c.new()");      // @calls total @open -
            println!("{n}", n = vec![Cart::new(); 2][0]     // @calls new
                .total());                                  // @calls total
            matches!(maybe, Some(x) if x.total() > 1);      // @calls total
            hash! { "key" => c.total() };                   // @calls total
            stringify!(c.total());                          // @calls -
            SHARED.total();                                 // @calls total
            LOCAL.with(|it| it.total());                    // @calls total
        }
    """)


def test_cycles_and_broken_files_end(check):
    check("""
        === Cargo.toml
        [package
        === src/lib.rs
        #[path = "lib.rs"]
        mod again;
        mod missing;
        use self::a as b;
        use self::b as a;
        type A = B;
        type B = A;
        trait T: U {}
        trait U: T {}
        struct Loop;
        impl std::ops::Deref for Loop { type Target = Loop; }
        fn fine() {}                        // @def fine
        fn run(x: A, t: &dyn T, l: Loop) {
            a();                            // @open a
            x.f();                          // @open f
            t.f();                          // @open f
            l.f();                          // @open f
            again::again::fine();           // @calls fine
        }
        fn broken( {
    """)


def test_blanket_impls_with_outside_bounds_do_not_entangle_imports(check):
    blankets = "".join(
        f"use std::io::Read{n};\npub trait Ext{n} {{ fn f{n}(&self) {{}} }}\nimpl<T: Read{n}> Ext{n} for T {{}}\n"
        for n in range(12)
    )
    check(f"=== src/lib.rs\n{blankets}fn run(x: std::fs::File) {{ x.f3(); }} // @calls src/lib.rs#Ext3.f3\n")


def test_a_broken_manifest_is_reported(workspace, client):
    root = workspace({"Cargo.toml": "[package\n", "src/lib.rs": "fn f() {}\n"})
    assert "not valid TOML" in str(client.status(root))
    (root / "Cargo.toml").write_text("package = 3\n")
    assert "no `name` under `[package]`" in str(client.status(root))
    (root / "Cargo.toml").write_text("[workspace]\n")
    assert "Cargo.toml" not in str(client.status(root))
