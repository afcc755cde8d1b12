import pytest

from cgd.languages import language_named


def test_a_package_spans_files_but_not_folders_or_package_clauses(check):
    check("""
        === go.mod
        module example.com/shop
        === a.go
        package shop
        func price() {}            // @def price
        func min(a, b int) int { return a }   // @def min
        === gen.go
        //go:build ignore
        package main
        func price() {}            // @def generator_price
        func main() { price() }    // @calls generator_price
        === other/a.go
        package other
        func tax() { min(1, 2) }   // @calls - @open -
        === b.go
        package shop
        func Total(quote func()) { // @def total
            price()                // @calls price @from total
            min(1, 2)              // @calls min
            tax()                  // @calls - @open tax
            helper()               // @calls -
            if price := quote; true {
                price()            // @calls -
            }
            price()                // @calls price
        }
        === export_test.go
        package shop
        func helper() {}
        func Peek() {}             // @def peek
        === shop_test.go
        package shop_test
        import "example.com/shop"  // @imports b.go export_test.go
        func check() {
            shop.Total(nil)        // @calls total
            shop.Peek()            // @calls peek
            price()                // @calls -
        }
    """)


def test_imports_by_alias_dot_and_declared_name(check):
    check("""
        === go.mod
        module "example.com/shop/v2" // quoted
        === os/os.go
        package os
        func Open() {}             // @def open
        === go-money/add.go
        package cash
        func Add() {}              // @def add
        === dots/dots.go
        package dots
        func Dot() {}              // @def dot
        func hidden() {}
        === driver/a.go
        package driver
        === driver/a_windows.go
        package driver
        === main.go
        package main
        import (
            "os"                                // @imports -
            "/absolute"
            "gopkg.in/yaml.v3"
            own "example.com/shop/v2/os"        // @imports os/os.go
            "example.com/shop/v2/go-money"
            . "example.com/shop/v2/dots"
            _ "example.com/shop/v2/driver"      // @imports driver/a.go
        )
        func main() {
            own.Open()             // @calls open
            file, _ := os.Open("") // @calls - @open -
            file.Close()           // @calls - @open -
            yaml.Marshal(nil)      // @calls - @open -
            cash.Add()             // @calls add
            money.Add()            // @calls -
            Dot()                  // @calls dot
            hidden()               // @calls -
        }
    """)


def test_replace_workspace_vendor_and_nested_modules(check):
    check("""
        === go.work
        use (
            ./app
            ./lib
        )
        === app/go.mod
        module example.com/app
        replace (
            example.com/old v1.0.0 => ../fork
            example.com/away => example.com/elsewhere v1.0.0
        )
        === lib/go.mod
        module example.com/lib
        === lib/lib.go
        package lib
        func F() {}                // @def lib
        === copy/go.mod
        module example.com/lib
        === copy/lib.go
        package lib
        func F() {}
        === fork/go.mod
        module example.com/fork
        === fork/old.go
        package old
        func F() {}                // @def fork
        === away/go.mod
        module example.com/away
        === away/away.go
        package away
        func F() {}
        === app/vendor/example.org/dep/dep.go
        package dep
        func F() {}                // @def dep
        === app/tools/go.mod
        module example.com/tools
        === app/tools/tools.go
        package tools
        func F() {}                // @def tools
        === app/main.go
        package main
        import (
            "example.com/away"
            "example.com/lib"
            "example.com/old"
            "example.com/tools"
            "example.org/dep"
            inner "example.com/app/tools"
        )
        func main() {
            lib.F()                // @calls lib
            old.F()                // @calls fork
            dep.F()                // @calls dep
            tools.F()              // @calls tools
            inner.F()              // @calls -
            away.F()               // @calls - @open -
        }
    """)


def test_each_file_links_in_its_own_build(check):
    check("""
        === go.mod
        module example.com/p
        === p.go
        package p
        type File struct{}
        func run(f File) {
            open()                 // @calls unix_open
            f.Close()              // @calls unix_close
            mode()                 // @calls plain
        }
        === a_windows.go
        package p
        func open() {}             // @def windows_open
        func (File) Close() {}     // @def windows_close
        === b_windows_test.go
        package p
        func test(f File) {
            open()                 // @calls windows_open
            f.Close()              // @calls windows_close
        }
        === posix.go
        //go:build (linux || darwin) && !arm && go1.18
        package p
        func open() {}             // @def unix_open
        func (File) Close() {}     // @def unix_close
        === debug.go
        // +build debug,linux plan9
        package p
        func mode() {}             // @symbol mode function
        === windows.go
        //go:build !debug
        package p
        func mode() {}             // @def plain
    """)


def test_a_broken_manifest_is_reported_and_leaves_imports_open(check, client):
    root = check("""
        === go.mod
        go 1.22
        === lib/lib.go
        package lib
        func F() {}
        === main.go
        package main
        import "example.com/app/lib"
        func local() {}            // @def local
        func main() {
            lib.F()                // @calls - @open F
            local()                // @calls local
        }
    """)
    assert "no `module` line" in repr(client.status(root))


def test_a_syntax_error_costs_only_its_own_declaration(check):
    check("""
        === a.go
        package p
        func first() {}            // @def first
        func broken() {
            if ready {
                first(

        type Late struct{}         // @symbol Late struct

        func (Late) Run() {        // @def run
            first()                // @calls first @from run
        }

        func last(l Late) {        // @def last
            l.Run()                // @calls run @from last
        }
    """)


SOURCE = b"""// Package p sells.
package p

// Sell takes
// an order.
//
//go:noinline
func (s *Shop[T]) Sell(to string, items ...T) (n int, err error) {
    switch v := any(to).(type) {
    case string: log(v, "sold")
    }
    if n > 0 { go func() { m[k](&Order{ID: 1}) }() } else { for i := range items { _ = i } }
    return
}

type Shop[T any] struct { Base; open bool }
const ( A Kind = iota; B
)
"""


def test_symbols_have_signatures_docs_and_guards():
    facts = language_named("go").extract(SOURCE)
    symbols = {each.id: each for each in facts.symbols}
    assert symbols[""].doc == "Package p sells."
    sell = symbols["Shop.Sell"]
    assert sell.signature == "func (s *Shop[T]) Sell(to string, items ...T) (n int, err error)"
    assert (sell.doc, sell.container, sell.start_line, sell.end_line) == ("Sell takes\nan order.", "Shop", 8, 14)
    assert symbols["Shop"].signature == "type Shop[T any] struct"
    assert [symbols[name].kind for name in ("Shop.open", "A", "B")] == ["field", "constant", "constant"]
    assert [(each.condition, each.holds) for each in facts.guards] == [
        ("any(to).(type) == string", True),
        ("n > 0", True),
        ("n > 0", False),
    ]


@pytest.mark.parametrize("damage", [lambda at: SOURCE[:at], lambda at: SOURCE[:at] + SOURCE[at + 1 :]])
def test_damaged_source_still_gives_facts(damage):
    for at in range(len(SOURCE)):
        assert language_named("go").extract(damage(at)).symbols[0].kind == "file"
