"""A Scala and Java project in which most edits change where other files' calls lead."""

FILES = {
    "shop/Item.scala": [
        "package shop\ncase class Item(cart: Cart) { def price = 1 }\n",
        "package shop\nclass Item { def price() = 1 }\nobject Item { def apply(cart: Cart) = cart.first }\n",
        "package shop\nclass Item\nobject Item {\n  extension (item: Item) def price = 2\n}\n",
    ],
    "shop/Cart.scala": [
        "package shop\nclass Cart extends Store { def first = Item(this) }\n",
        "package shop\nclass Cart extends Store with Priced { def first: Item = ??? }\n",
        "package shop\nimport util._\nclass Cart { def first = all.head; def broken( }\n",
    ],
    "shop/Priced.scala": [
        "package shop\ntrait Priced { def total(): Int = 0 }\n",
        "package shop\ntrait Priced { self: Cart =>\n  def total = first.price\n}\n",
    ],
    "shop/package.scala": [
        "package shop\npackage object util { def all = List(new Item) }\n",
        "package shop\npackage object util {\n  def all = Seq(new Cart)\n"
        "  implicit class Rich(cart: Cart) { def price = 1 }\n}\n",
    ],
    "shop/Store.java": [
        "package shop;\npublic class Store { public int total() {} }\n",
        "package shop;\npublic class Store { void use(Cart cart) { cart.first(); cart.total(); } }\n",
    ],
    "app/Main.scala": [
        "package shop\npackage app\nimport util._\nobject Main {\n  all.map(_.price)\n  new Cart().total\n}\n",
        "package app\nimport shop.{Cart => Basket, _}\nobject Main {\n  Item(new Basket).price\n"
        "  new Basket().first match { case Item(cart) => cart.total() }\n}\n",
    ],
}
