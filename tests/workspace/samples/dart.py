"""Two Dart packages in which most edits change what another file's imports let it see."""

FILES = {
    "shop/pubspec.yaml": ["name: shop\n", "name: renamed\n", "version: 1\n"],
    "shop/lib/shop.dart": [
        "export 'src/store.dart';\nexport 'src/extras.dart';\n",
        "export 'src/store.dart' hide open;\nexport 'src/extras.dart' show open;\n",
        "export 'src/store.dart' show open;\nexport 'shop.dart';\n",
    ],
    "shop/lib/src/store.dart": [
        "import 'extras.dart';\npart 'disk.dart';\nclass Store { void save() {} }\nFuture<Disk> open() async {}\n",
        "library store;\npart 'disk.dart';\nclass Store { Disk load() {} }\nFuture<Store> open() async {}\n",
        "class Store {\nvoid broken( {\n",
    ],
    "shop/lib/src/disk.dart": [
        "part of 'store.dart';\nclass Disk extends Store with Cached { Disk.empty(); void flush() { save(); } }\n",
        "part of store;\nclass Disk implements Store { Disk load() => this; void save() { open(); } }\n",
    ],
    "shop/lib/src/extras.dart": [
        "import 'store.dart';\nmixin Cached on Store { void save() { super.save(); } }\n"
        "extension More on Store { Disk load() {} }\n",
        "import 'store.dart';\nmixin Cached {}\nDisk open() => Disk.empty();\nextension on Disk { void save() {} }\n",
    ],
    "app/main.dart": [
        "import 'package:shop/shop.dart';\nvoid main() async { (await open())..save()..load().flush(); }\n",
        "import 'package:shop/shop.dart' as s;\nvoid main() { s.Disk.empty().load().save(); s.open(); }\n",
    ],
}
