CART = """
        === src/lib.rs
        mod user;
        #[derive(Clone, Default)]
        pub struct Cart;
        impl Cart {
            pub fn new() -> Self { Cart }           // @def new
            pub fn total(&self) -> u8 { 0 }         // @def total
            pub fn len(&self) -> u8 { 0 }           // @def len
        }
        pub struct Bill;
        impl Bill {
            pub fn total(&self) -> u8 { 0 }         // @def bill_total
        }
        === src/user.rs
        use crate::{Bill, Cart};"""


def test_inherent_methods_trait_methods_and_defaults(check):
    check("""
        === src/lib.rs
        mod impls;
        pub trait Named {                           // @def named
            fn name(&self);                         // @def declared
            fn greet(&self) { self.name() }         // @def greet @calls declared
            fn make() -> Self;                      // @def make
        }
        pub trait Loud: Named {                     // @extends named
            fn greet(&self) {}                      // @overrides -
        }
        pub struct Dog;                             // @implements named
        pub struct Cat;                             // @implements named
        pub struct Rock;                            // @implements -
        fn run<T: Named, U>(dog: &Dog, cat: Cat, t: T, u: U, d: &dyn Named, i: impl Named + Send)
        where U: Named {
            dog.name();                             // @calls dog_name
            dog.greet();                            // @calls greet
            cat.name();                             // @calls inherent
            Named::name(&cat);                      // @calls cat_name
            <Cat as Named>::name(&cat);             // @calls cat_name
            Dog::make().name();                     // @calls dog_make dog_name
            t.name();                               // @calls declared
            u.name();                               // @calls declared
            d.name();                               // @calls declared
            i.name();                               // @calls declared
            T::make();                              // @calls make
            Rock.name();                            // @calls - @open name
        }
        === src/impls.rs
        use crate::{Cat as Kitten, Dog, Named};
        impl Named for Dog {
            fn name(&self) { Self::make(); }        // @def dog_name @overrides declared @calls dog_make
            fn make() -> Self { Dog }               // @def dog_make
        }
        impl Named for Kitten {
            fn name(&self) {}                       // @def cat_name
        }
        impl Kitten {
            pub fn name(&self) {}                   // @def inherent @overrides -
        }
    """)


def test_a_trait_must_be_in_scope_to_extend_a_type(check):
    check("""
        === src/lib.rs
        mod with;
        mod without;
        pub trait Shout { fn shout(&self); fn len(&self); }
        impl Shout for str {
            fn shout(&self) {}                      // @def text
            fn len(&self) { self.len(); }           // @calls -
        }
        impl Shout for std::path::Path {
            fn shout(&self) {}                      // @def path
        }
        pub trait Marked {}
        pub trait Extra {
            fn extra(&self) {}                      // @def extra
        }
        impl<T: Marked> Extra for T {}
        pub struct In;
        pub struct Out;
        impl Marked for In {}
        === src/with.rs
        use crate::{Extra, Shout as _};
        fn run(s: String, p: &std::path::Path) {
            s.shout();                              // @calls text
            p.shout();                              // @calls path
            crate::In.extra();                      // @calls extra
            crate::Out.extra();                     // @calls -
        }
        === src/without.rs
        fn run(s: &str) {
            s.shout();                              // @calls -
            crate::In.extra();                      // @calls -
        }
    """)


def test_impls_are_told_apart_by_their_arguments(check):
    check(
        CART
        + """
        struct Id<T>(T);
        impl Id<Cart> {
            fn show(&self) {}                       // @def show_cart
        }
        impl Id<Bill> {
            fn show(&self) {}                       // @def show_bill
        }
        struct Sum;
        impl From<Cart> for Sum {
            fn from(_: Cart) -> Sum { Sum }         // @def from_cart
        }
        impl From<Bill> for Sum {
            fn from(_: Bill) -> Sum { Sum }         // @def from_bill
        }
        impl From<Bill> for String {
            fn from(_: Bill) -> String { todo!() }  // @def to_text
        }
        impl Default for Sum {
            fn default() -> Sum { Sum }             // @def default
        }
        fn pay(sum: Sum) {}                         // @def pay
        fn run(id: Id<Bill>) {
            id.show();                              // @calls show_bill
            Sum::from(Cart);                        // @calls from_cart
            Sum::from(unknown());                   // @calls - @open from unknown
            String::from(Bill);                     // @calls to_text
            String::from("text");                   // @calls - @open -
            pay(Bill.into());                       // @calls pay from_bill
            let sum: Sum = Default::default();      // @calls default
            let cart: Cart = Default::default();    // @calls -
        }
    """
    )


def test_pointers_locks_and_deref(check):
    check(
        CART
        + """
        use std::{cell::RefCell, ops::Deref, rc::Rc, sync::{Arc, Mutex}};
        struct Wrapper<T> { inner: T }
        impl<T> Deref for Wrapper<T> { type Target = T; }
        fn run(b: &Box<Cart>, r: Rc<RefCell<Bill>>, a: Arc<Mutex<Cart>>, w: Wrapper<Bill>, v: Vec<Cart>) {
            b.total();                              // @calls total
            r.borrow().total();                     // @calls bill_total
            Arc::clone(&a).lock().unwrap().total(); // @calls total
            w.total();                              // @calls bill_total
            w.inner.total();                        // @calls bill_total
            Box::new(Bill).total();                 // @calls bill_total
            Cart::default().clone().total();        // @calls total
            v[0].len();                             // @calls len
            v[1..].len();                           // @calls - @open -
            v.len();                                // @calls - @open -
        }
    """
    )


def test_options_results_patterns_and_shadowing(check):
    check(
        CART
        + """
        enum Paper<T> { Plain(u8, T), Signed { bill: Bill }, Blank }
        struct Pair(Cart, Bill);
        type Outcome<T> = std::result::Result<T, Bill>;
        fn load() -> Outcome<Option<Cart>> { todo!() }
        async fn fetch() -> Cart { todo!() }
        async fn run(paper: Paper<Cart>, pair: Pair, all: &[Bill]) {
            if let Some(x) = load()? {
                x.total();                          // @calls total
            } else {
                x.total();                          // @calls - @open total
            }
            match load() {
                Ok(Some(x)) => x.total(),           // @calls total
                Err(x) => x.total(),                // @calls bill_total
            };
            match paper {
                Paper::Plain(_, x) => x.total(),    // @calls total
                Paper::Signed { bill } if bill.total() > 0 => 0,    // @calls bill_total
            };
            let Pair(x, _) = pair;
            let x = (x.total(), Bill);              // @calls total
            x.1.total();                            // @calls bill_total
            let [first, ..] = all else { return };
            first.total();                          // @calls bill_total
            let cart = fetch().await;
            cart.total();                           // @calls total
            let load = || Bill;
            load().total();                         // @calls bill_total
        }
    """
    )


def test_iterators_closures_and_inference(check):
    check(
        CART
        + """
        use std::collections::HashMap;
        struct Bills;
        impl Iterator for Bills { type Item = Bill; }
        trait Source { type Out; fn get(&self) -> Self::Out; }
        fn with<R, F>(f: F) -> R where F: FnOnce(&Cart) -> R { todo!() }
        fn run(carts: Vec<Cart>, by_name: HashMap<String, Bill>, s: impl Source<Out = Cart>) {
            for (_, x) in &by_name { x.total(); }   // @calls bill_total
            for (_, x) in carts.iter().enumerate() { x.total(); }   // @calls total
            Bills.filter(|x| x.total() > 0);        // @calls bill_total
            let made: Vec<_> = carts.iter().map(|_| Bill).collect();
            made[0].total();                        // @calls bill_total
            let mut later = Vec::new();
            later.push(Cart);
            later.pop().unwrap().total();           // @calls total
            let got = s.get();
            got.total();                            // @calls total
            let bill = with(|x| {
                x.total();                          // @calls total
                Bill
            });
            bill.total();                           // @calls bill_total
            unknown(|x| x.total());                 // @calls - @open unknown total
        }
    """
    )


def test_standard_methods_that_only_run_an_impl(check):
    check(
        CART
        + """
        use std::{fmt, ops::{Range, RangeFrom}, str::FromStr};
        struct Sum;
        impl Sum {
            fn fmt(&mut self) {}                    // @def tidy
        }
        impl fmt::Display for Sum {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {}     // @def display
        }
        impl FromStr for Sum {
            fn from_str(text: &str) -> Result<Sum, ()> {}   // @def from_str
        }
        impl From<Range<u8>> for Sum {
            fn from(_: Range<u8>) -> Sum {}         // @def closed
        }
        impl From<RangeFrom<u8>> for Sum {
            fn from(_: RangeFrom<u8>) -> Sum {}     // @def endless
        }
        impl PartialEq<Sum> for str {
            fn eq(&self, other: &Sum) -> bool { PartialEq::eq(self, "") }   // @calls -
        }
        fn run(sum: &mut Sum, f: &mut fmt::Formatter) -> Sum {
            sum.fmt();                              // @calls tidy
            (&*sum).fmt(f);                         // @calls display
            sum.to_string();                        // @calls display
            Cart.to_string();                       // @calls -
            "1".parse::<Sum>();                     // @calls from_str
            "1".parse::<u8>();                      // @calls -
            Sum::from(1..2);                        // @calls closed
            (1..).into()                            // @calls endless
        }
    """
    )


def test_types_through_macros_entries_defaults_and_item_bounds(check):
    check(
        CART
        + """
        use std::collections::hash_map::{Entry, HashMap};
        macro_rules! ok { ($x:expr) => { match $x { Ok(it) => it, Err(e) => return Err(e) } }; }    // @def ok
        macro_rules! any { (cart) => { Cart }; (bill) => { Bill }; }    // @def any
        marked! { pub trait Priced {
            @section self
            fn price(&self);                        // @def price
        } }
        type Outcome<T, E = Bill> = Result<T, E>;
        fn run<I>(plain: Outcome<Cart>, other: Outcome<u8, Cart>, map: HashMap<u8, Vec<Bill>>, all: I)
        where I: IntoIterator, I::Item: Priced {
            ok!(plain).total();                     // @calls ok total
            any!(bill).total();                     // @calls any @open total
            plain.unwrap_err().total();             // @calls bill_total
            other.unwrap_err().total();             // @calls total
            if let Entry::Occupied(e) = map.entry(1) { e.get()[0].total(); }    // @calls bill_total
            for x in map.values().flatten() { x.total(); }  // @calls bill_total
            for x in all { x.price(); }             // @calls price
        }
    """
    )


def test_impls_for_references_and_for_primitives(check):
    check("""
        === src/lib.rs
        struct Bag;
        trait Take { fn take(self); fn abs(self); }
        impl Take for Bag {
            fn take(self) {}                        // @def owned
        }
        impl Take for &Bag {
            fn take(self) { self.take() }           // @def borrowed @calls borrowed
        }
        impl Take for f32 {
            fn abs(self) { f32::abs(self); }        // @calls -
            fn take(self) {}                        // @def number
        }
        fn run(own: Bag, lent: &Bag, x: f32) {
            own.take();                             // @calls owned
            lent.take();                            // @calls borrowed
            (&own).take();                          // @calls borrowed
            f32::take(x);                           // @calls number
        }
    """)


def test_a_macro_that_calls_methods_on_its_argument_has_their_type(check):
    check("""
        === src/lib.rs
        struct Table;
        impl Table { fn sort(&self) {} }                            // @def sort sort
        struct List;
        impl List { fn sort(&self) {} }                             // @def sort_list sort
        struct Item;
        impl Item { fn inner(&self) -> Option<Table> { None } }
        struct Other;
        impl Other { fn inner(&self) -> Option<List> { None } }
        macro_rules! inner {                                        // @def inner
            ($e:ident) => {{ let held = $e.inner(); held.unwrap() }};
        }
        fn run(item: Item, other: Other, unknown: outside::Thing) {
            inner!(item).sort();                                    // @calls inner sort
            inner!(other).sort();                                   // @calls inner sort_list
            inner!(unknown).sort();                                 // @calls inner
        }
    """)
