"""A PHP project in which most edits change where other files' calls lead."""

FILES = {
    "src/Base.php": [
        "<?php namespace Shop; /** @template T */ class Base { /** @return T */ function load(); function save(); }",
        "<?php namespace Shop; class Base { use Saves; function load() { return new Item; } }",
        "<?php namespace Other; class Base { function broken( }",
    ],
    "src/Store.php": [
        "<?php namespace Shop; /** @extends Base<Item> */ class Store extends Base {}",
        "<?php namespace Shop; class Store extends Base { use Saves; function SAVE() { parent::save(); } }",
        "<?php namespace Shop; class Store { private $i; function load() { return $this->i ??= make(); } }",
    ],
    "src/Saves.php": [
        "<?php namespace Shop; trait Saves { function save(): static {} }",
        "<?php namespace Shop; trait Saves { function price() {} }",
    ],
    "src/Item.php": [
        "<?php namespace Shop; class Item { function price() {} }",
        "<?php namespace Shop; class Item extends Store {}",
    ],
    "app/Item.php": ["<?php", "<?php namespace Shop; class Item { use Saves; }"],
    "src/functions.php": [
        "<?php function make() { return new Shop\\Item; }",
        "<?php namespace Shop; function make(): Store {}",
        "<?php namespace App; function make(): \\Shop\\Item {}",
    ],
    "app/main.php": [
        "<?php namespace App;\nuse Shop\\Store;\nrequire __DIR__ . '/../src/functions.php';\n$store = new Store;\n"
        "$store->load()->price();\n$store->save()->load();\nmake()->price();\n",
        "<p><?= make()->save() ?></p>\n<?php if ($a instanceof Shop\\Item) { $a->price(); }\n",
    ],
}
