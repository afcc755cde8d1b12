"""A Java project in which most edits change where other files' calls lead."""


def _depends_on(module):
    dependency = f"<dependency><artifactId>{module}</artifactId></dependency>"
    return f"<project><artifactId>app</artifactId><dependencies>{dependency}</dependencies></project>"


FILES = {
    "app/pom.xml": [_depends_on("core"), _depends_on("legacy"), "<project>"],
    "core/pom.xml": ["<project><artifactId>core</artifactId></project>", "<project/>", "<project"],
    "legacy/build.gradle": ["", "dependencies { api project(':core') }\n"],
    "core/src/main/java/shop/Base.java": [
        "package shop;\npublic class Base<T> { public T load() {} public void save(Object o) {} }\n",
        "package shop;\npublic class Base<T> { public Item load() {} public void save(Item i) {} void save(T t) {} }\n",
        "package shop;\npublic class Base<T> extends Store { private void save(Item i) {} }\n",
        "package other;\npublic class Base<T> { public T load() {} void broken( }\n",
    ],
    "core/src/main/java/shop/Store.java": [
        "package shop;\npublic class Store extends Base<Item> { public void each(Visitor<Item> v) {} }\n",
        "package shop;\npublic class Store extends Base<Tax> { public void save(Object o) { super.save(o); } }\n",
        "package shop;\nimport app.Item;\npublic class Store extends Base<Item> { public void each(Visitor<Tax> v); }",
    ],
    "core/src/main/java/shop/Visitor.java": [
        "package shop;\npublic interface Visitor<T> { void visit(T item); }\n",
        "package shop;\npublic interface Visitor<T> { void visit(Tax tax); }\n",
        "package shop;\npublic interface Visitor<T> { void visit(T item); void done(); }\n",
    ],
    "core/src/main/java/shop/Item.java": [
        "package shop;\npublic class Item { public int price() {} }\n",
        "package shop;\npublic record Item(long price) {}\n",
        "package shop;\nclass Item extends Tax {}\n",
    ],
    "core/src/main/java/shop/Tax.java": [
        "package shop;\npublic class Tax { public static void rate(int n) {} public static void rate(long n) {} }\n",
        "package shop;\npublic class Tax { public static void rate(Object o) {} public long price() {} }\n",
        "package shop;\npublic enum Tax { LOW; public void rate(int n) {} }\n",
    ],
    "legacy/src/main/java/shop/Tax.java": [
        "package shop;\npublic class Tax { public static void rate(long n) {} }",
        "",
    ],
    "app/src/main/java/app/Item.java": ["package app;\nclass Other {}\n", "package app;\nclass Item { int price(); }"],
    "app/src/main/java/app/Main.java": [
        "package app;\nimport shop.*;\nimport static shop.Tax.*;\nclass Main extends Store {\n"
        "void main(Item item) {\nrate(load().price());\nsave(item);\neach(it -> it.price());\n}\n"
        "public void save(Object o) {}\n}\n",
        "package app;\nimport static shop.Tax.rate;\nclass Main {\n"
        "void main() {\nvar store = new shop.Store();\nstore.save(store.load());\n"
        "store.each(it -> rate(it.price()));\n}\n}\n",
    ],
}
