"""Kotlin, and calls between it and Java."""


def test_packages_imports_objects_and_companions(check):
    check("""
        === lib/Cart.kt
        package shop.billing

        /** Holds prices. */
        open class Cart                       // @def Cart
        internal constructor(val owner: User) {
            constructor() : this(User())      // @calls Cart User
            open fun add(price: Int) {}       // @def add
            fun limit() = 1                   // @def own_limit
            companion object {
                fun limit(): Cart = Cart()    // @def limit @symbol Cart.limit~2 method
            }
        }
        class User {                          // @def User
            fun greet() {}                    // @def greet
        }
        object Ledger {
            fun record() {}                   // @def record
        }
        enum class Size {
            SMALL;
            fun label() = ""                  // @def label
        }
        fun format(cents: Int) = ""           // @def format
        private fun secret() {}
        === lib/Other.kt
        package shop.wishes
        fun format(cents: Int) = ""
        fun wish() {}                         // @def wish
        === app/Main.kt
        package app
        import shop.billing.Cart as Basket    // @imports lib/Cart.kt
        import shop.billing.*
        import shop.billing.format as money
        import shop.wishes.wish

        class Big(user: User) : Basket(user) {    // @extends Cart @calls Cart
            override fun add(price: Int) {        // @overrides add
                super.add(price)                  // @calls add
                owner.greet()                     // @calls greet
            }
        }
        fun main(cart: Basket?) {
            cart?.owner?.greet()              // @calls greet
            Basket.limit().limit()            // @calls limit own_limit
            Ledger.record()                   // @calls record
            Size.SMALL.label()                // @calls label
            money(1)                          // @calls format
            wish()                            // @calls wish
            secret()                          // @calls - @open secret
            println(1)                        // @calls - @open -
            shop.billing.User().greet()       // @calls User greet
        }
    """)


def test_extensions_lambdas_and_smart_casts(check):
    check("""
        === a/Model.kt
        package a
        interface Shape
        class Box(val size: Int) : Shape {
            fun open() {}                     // @def open
            operator fun plus(other: Box) = this  // @def plus
        }
        data class Order(val box: Box, val count: Int)
        fun Box.open() {}
        fun Box.open(force: Boolean) {}       // @def force
        fun Shape.draw() {}                   // @def draw_shape
        fun Box.draw() {}                     // @def draw_box
        fun List<Box>.total() = 0             // @def total
        val Order.first: Box get() = box
        infix fun Box.into(order: Order) {}   // @def into
        fun pack(label: String = "", fill: Box.() -> Unit) {}   // @def pack
        fun send(box: Box) {}                 // @def send_box
        fun send(text: String, times: Int = 1) {}   // @def send_text
        === b/Unseen.kt
        package b
        fun a.Box.close() {}
        === a/Use.kt
        package a
        fun open() {}                         // @def top_open
        fun use(box: Box, shape: Shape, orders: List<Order>, thing: lib.Thing) {
            box.open()                        // @calls open
            box.open(true)                    // @calls force
            box.draw()                        // @calls draw_box
            shape.draw()                      // @calls draw_shape
            box.close()                       // @calls - @open close
            orders.map { it.box }.total()     // @calls total
            orders[0].first.open()            // @calls open
            (box + box) into orders.first()   // @calls plus into
            pack { open() }                   // @calls pack open
            box.let { open() }                // @calls top_open
            box.apply { draw() }              // @calls draw_box
            for ((inner, _) in orders) inner.open()   // @calls open
            if (shape is Box) shape.open()    // @calls open
            shape.open()                      // @calls -
            val later by lazy { box }
            send(later)                       // @calls send_box
            send(times = 2, text = "")        // @calls send_text
            send(thing.value())               // @calls - @open send
            if (shape !is Box) return
            shape.draw()                      // @calls draw_box
        }
    """)


def test_delegation_factories_and_inherited_defaults(check):
    check("""
        === Tags.kt
        interface Tagged {
            fun tag(name: String, depth: Int = 0) {}
            fun put(vararg names: String) {}
            fun put(names: List<String>) {}
        }
        class Spec(tags: Tagged) : Tagged by tags {
            val cached: Tagged by lazy { Spec(1) }            // @calls invoke
            override fun tag(name: String, depth: Int) {}     // @def tag
            override fun put(vararg names: String) {}         // @def put_each
            override fun put(names: List<String>) {}
            companion object {
                operator fun invoke(size: Int): Spec = TODO() // @def invoke
            }
        }
        fun use(spec: Spec, names: Array<String>) {
            spec.tag("")                                      // @calls tag
            spec.put()                                        // @calls put_each
            spec.put(*names)                                  // @calls put_each
            Spec(spec)                                        // @instantiates Tags.kt#Spec
        }
    """)


def test_calls_to_and_from_java(check):
    check("""
        === src/p/Store.java
        package p;
        import java.util.List;
        public class Store {                          // @def Store
            private List<Item> items;
            public List<Item> getItems() {}           // @def getItems
            public void put(int count) {}             // @def put_int
            public void put(String name) {}           // @def put_text
            public void each(Visitor visitor) {}      // @def each
            public static class Key {}                // @def Key
            void use(Item item) {
                item.getPrice().round();              // @calls price round
                Item.Companion.make().weigh(1);       // @calls make weigh
                Registry.INSTANCE.add(item);          // @calls add
                ItemKt.describe(item, 2);             // @calls describe
                Tools.help();                         // @calls help
            }
        }
        class Heavy extends Item {                    // @extends Item
            public void weigh(int grams) {}           // @overrides weigh
        }
        === src/p/Visitor.java
        package p;
        public interface Visitor { void visit(Item item); }
        === src/p/Help.kt
        @file:JvmName("Tools")
        package p
        fun help() {}                                 // @def help
        === src/p/Item.kt
        package p
        class Price {
            fun round() {}                            // @def round
        }
        open class Item {                             // @def Item
            val price = Price()                       // @def price
            open fun weigh(grams: Int) {}             // @def weigh
            fun weigh(label: String) {}
            companion object {
                fun make() = Item()                   // @def make
            }
        }
        object Registry {
            fun add(item: Item) {}                    // @def add
        }
        fun Item.describe(depth: Int) {}              // @def describe
        fun Item.describe() {}
        class Shop : Store() {                        // @extends Store
            override fun put(count: Int) {}           // @overrides put_int
        }
        fun run() {
            val store = Store()                       // @calls Store
            store.put(1)                              // @calls put_int
            store.put("a")                            // @calls put_text
            store.items.forEach { it.weigh(1) }       // @calls weigh
            store.items                               // @references getItems
            store.each { it.price.round() }           // @calls each round
            Store.Key()                               // @calls Key
        }
    """)


def test_signatures_and_docs(workspace, client):
    source = "package p\nimport a.B\n\n/** Adds up. */\n@Deprecated\nsuspend fun List<Int>.total(from: Int = 0) = 0\n"
    total = next(each for each in client.export(workspace({"A.kt": source})) if each.get("name") == "total")
    assert total["signature"] == "suspend fun List<Int>.total(from: Int = 0)"
    assert (total["doc"], total["start_line"]) == ("Adds up.", 5)
