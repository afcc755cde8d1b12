"""A Go project in which most edits change where other files' calls lead, or what their types implement."""

FILES = {
    "go.mod": [
        "module example.com/shop\nreplace example.com/money => ./lib\n",
        "module example.com/shop\nreplace example.com/money => example.com/other v1.0.0\n",
        "module example.com/renamed\n",
        "require (\n",
    ],
    "go.work": ["use .\n", "use (\n.\n./lib\n)\n"],
    "lib/go.mod": ["module example.com/money\n", "module example.com/coins\n"],
    "lib/money.go": [
        "package money\ntype Sum int\nfunc (Sum) Save() {}\nfunc Round() Sum { return 0 }\n",
        "package cash\ntype Sum = int\nfunc Round() Sum { return 0 }\n",
    ],
    "api/api.go": [
        "package api\ntype Saver interface{ Save() }\ntype Store interface{ Saver; Load() *Item }\ntype Item int\n",
        "package api\ntype Saver interface{ Save(int) }\ntype Store interface{ Saver }\ntype Item struct{ Saver }\n",
        "package api\ntype Saver interface{ Save() }\ntype Store interface{ Load() Item }\ntype Item []Saver\n",
    ],
    "store/base.go": [
        "package store\ntype Base struct{}\nfunc (b *Base) Save() { flush() }\n",
        "package store\ntype Base struct{}\nfunc (b *Base) Save(int) {}\n",
        "package store\ntype Base struct{ *Disk }\nfunc broken() {\nfunc (b Base) Save() {}\n",
    ],
    "store/disk.go": [
        "package store\ntype Disk struct{ Base }\nfunc Open() (*Disk, error) { return nil, nil }\n",
        "package store\ntype Disk struct{}\nfunc Open() (*Base, error) { return nil, nil }\n",
        'package store\nimport "example.com/shop/api"\ntype Disk Base\nfunc Open() (api.Store, error)\n',
    ],
    "store/load.go": [
        'package store\nimport "example.com/shop/api"\nfunc (d *Disk) Load() *api.Item { d.Save(); return nil }\n',
        'package store\nimport . "example.com/shop/api"\nfunc (d *Disk) Load() Item\nfunc (d *Disk) Save() {}\n',
        "package store_test\nfunc flush() {}\n",
    ],
    "store/flush.go": [
        "//go:build linux\npackage store\nfunc flush() {}\n",
        "//go:build windows\npackage store\nfunc flush() {}\n",
    ],
    "store/flush_other.go": [
        "//go:build !linux\npackage store\nfunc flush() {}\n",
        "package store\nfunc flush() { Open() }\n",
    ],
    "main.go": [
        'package main\nimport ("example.com/money"; "example.com/shop/store")\n'
        "func main() {\nd, _ := store.Open()\nd.Save()\nd.Load().Save()\nmoney.Round().Save()\n}\n",
        'package main\nimport ("example.com/money"; _ "example.com/shop/store")\nfunc main() { cash.Round() }\n',
    ],
}
