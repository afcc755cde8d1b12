"""A Kotlin and Java project in which most edits change where other files' calls lead."""

FILES = {
    "shop/Cart.kt": [
        "package shop\nopen class Cart {\nfun first() = Item()\ncompanion object {\nfun make() = Cart()\n}\n}\n",
        "package shop\nopen class Cart : Store() {\nfun first() = all.first()\nfun total() {}\n}\n",
        "package shop\nobject Cart {\nfun make() = this\nfun first() = pack { }\nfun broken( {\n}\n",
    ],
    "shop/Item.kt": [
        "package shop\nclass Item {\nfun price() {}\nval cart = Cart.make()\n}\n",
        "package shop\ndata class Item(val cart: Cart)\nfun Item.price() {}\n",
        "package other\nclass Item\n",
    ],
    "shop/Tools.kt": [
        "package shop\nfun Cart.total() {}\nfun pack(fill: Item.() -> Unit) = Item().apply { price() }\n",
        "package shop\nfun Store.total() {}\nfun pack(size: Int = 0, fill: (Item) -> Unit) = Cart.make().first()\n",
        '@file:JvmName("Kit")\npackage shop\nfun Any.total() {}\nfun price() {}\nfun pack(fill: () -> Unit) {}\n',
    ],
    "shop/Store.java": [
        "package shop;\npublic class Store {\npublic java.util.List<Item> getAll() {}\n"
        "void use(Item item) { item.getCart().first(); ToolsKt.total(item.getCart()); }\n}\n",
        "package shop;\npublic class Store {\npublic void total() { Kit.price(); Cart.make(); }\n}\n",
    ],
    "app/Main.kt": [
        "package app\nimport shop.*\nfun main() {\nCart.make().total()\npack { price() }.cart.first().price()\n}\n",
        "package app\nimport shop.Cart as Basket\nimport shop.price\nimport shop.total\n"
        "class Big : Basket() {\nfun run() {\ntotal()\nfirst().let { it.price() }\n}\n}\n",
    ],
}
