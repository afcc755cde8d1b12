"""Scala, and calls between it and Java."""


def test_packages_imports_companions_and_traits(check):
    check("""
        === lib/Stock.scala
        package shop
        package stock

        case class Item(name: String, price: Price)       // @def Item
        class Price(cents: Int) {                         // @def Price
          def rounded: Price = this                       // @def rounded
          def +(other: Price): Price = this               // @def plus
          def within(low: Int, high: Int) = true          // @def within
          def within(range: Range) = true
          def show(): String = ""                         // @def show
        }
        object Price {
          def apply(text: String): Price = new Price(1)   // @def apply @calls Price
          def zero = Price("0")                           // @def zero @calls apply
        }
        trait Base { def log(line: String): Unit }        // @def base_log log
        trait Loud extends Base {
          override def log(line: String) = ()             // @def loud_log @overrides base_log
        }
        trait Quiet extends Base {                        // @def Quiet
          override def log(line: String) = ()             // @def quiet_log
        }
        === lib/package.scala
        package shop
        package object util {
          def retry[A](times: Int)(body: Int => A): A = body(1)   // @def retry
          implicit class Rich(price: stock.Price) {
            def doubled = price + price                   // @def doubled @calls plus
          }
        }
        === other/Price.scala
        package other
        object Price { def zero = 0 }
        === app/Main.scala
        package shop
        import stock.{Price => Cost, _}
        import util._                                     // @imports lib/package.scala

        class Service extends Loud with Quiet {           // @implements Quiet
          val items = List(Item("a", Cost.zero))          // @calls Item zero @def items
          def run(found: Option[Item], thing: lib.Thing) = {
            items.size                                    // @calls - @references items
            log("")                                       // @calls quiet_log
            Cost("1").rounded.show()                      // @calls apply rounded show
            Cost.zero within (1, 2)                       // @calls zero within
            items.map(_.price).foreach(p => p.show())     // @calls show
            retry(2) { n => Cost.zero }.doubled           // @calls retry zero doubled
            for (item <- items) yield item.price.rounded  // @calls rounded
            found match {
              case Some(Item(_, price)) => price.show     // @calls show
              case _ => println("")                       // @calls - @open -
            }
            thing.next().show()                           // @calls - @open show
          }
        }
        trait Audited { self: Loud =>
          def audit() = log("")                           // @calls loud_log
        }
    """)


def test_scala_3(check):
    check("""
        === Shapes.scala
        package geo
        enum Shape:
          case Dot
          case Circle(radius: Int)            // @def Circle
          def area: Int = 1                   // @def area
        object Shape:
          extension (shape: Shape)
            def grow(by: Int): Shape = shape  // @def grow
        trait Show[A]:
          def show(value: A): String          // @def show
        given Show[Shape] with                // @symbol given_Show_Shape variable
          def show(value: Shape) = ""         // @overrides show
        extension [A](items: List[A])
          def second: A = items.head          // @def second
        === Use.scala
        package app
        import geo.Shape as Form
        import geo.second
        def use(forms: List[Form]) =
          Form.Circle(1).area                 // @calls Circle area
          Form.Dot.grow(2)                    // @calls grow
          forms.second.area                   // @calls second area
          forms.head.second                   // @calls -
          "a form" in:
            Form.Dot.area                     // @calls area
          forms.map: form =>
            form.area                         // @calls area
    """)


def test_calls_to_and_from_java(check):
    check("""
        === p/Store.java
        package p;
        public class Store {                      // @def Store
            private int size;
            public int size() {}                  // @def size
            public static Store open() {}         // @def open
            public void put(int count) {}         // @def put_int
            public void put(String name) {}       // @def put_text
            void use(Shop shop) {
                shop.sell(1);                     // @calls sell
                Shop.named("").sell(2);           // @calls named sell
            }
        }
        === p/Shop.scala
        package p
        class Shop extends Store {                // @extends Store
          override def put(count: Int) = ()       // @overrides put_int
          def sell(count: Int) = put("a")         // @def sell @calls put_text
        }
        object Shop {
          def named(name: String): Shop = {       // @def named
            new Store().put(Store.open.size)      // @calls Store open size put_int
          }
        }
    """)
