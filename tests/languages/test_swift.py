def test_modules_by_target_imports_and_access(check):
    check("""
        === Package.swift
        import PackageDescription
        let package = Package(name: "P", targets: [
            .target(name: "Core", path: "Lib"), .target(name: "Umbrella"), .target(name: "Other"),
            .executableTarget(name: "App", dependencies: [.target(name: "Core")]), .testTarget(name: "CoreTests")])
        === Lib/Core.swift
        public func start() {}                    // @def start
        func hidden() {}                          // @def hidden
        public struct Log { public static func write() {} }   // @def core_write write
        private func secret() {}                  // @def secret
        func own() { secret() }                   // @calls secret
        #if os(iOS)
        public func platform() {}
        #elseif os(Linux) && !DEBUG
        public func platform() {}                 // @def linux
        #else
        public func platform() {}
        #endif
        === Lib/Deep/More.swift
        func more() { hidden(); secret(); platform() }        // @calls hidden linux
        === Sources/Umbrella/Exports.swift
        @_exported import Core
        === Sources/Other/Other.swift
        func other() { start() }                  // @calls - @open -
        === Sources/App/main.swift
        import Core                               // @imports Lib/Core.swift
        struct Log { static func write() {} }     // @def app_write write
        start(); hidden()                         // @calls start
        Log.write()                               // @calls app_write
        Core.Log.write()                          // @calls core_write
        === Tests/CoreTests/CoreTests.swift
        @testable import Core
        func check() { hidden() }                 // @calls hidden
        === Apps/One/One.xcodeproj/project.pbxproj
        === Apps/One/Screens/A.swift
        import Umbrella
        func a() { start(); b(); c() }            // @calls start b
        === Apps/One/B.swift
        func b() {}                               // @def b
        === Apps/Two/Two.xcodeproj/project.pbxproj
        === Apps/Two/C.swift
        func c() {}
    """)


def test_protocols_defaults_extensions_and_overrides(check):
    check("""
        === Shape.swift
        protocol Shape {                          // @def shape
            associatedtype Unit
            func area() -> Unit                   // @def required
            func draw()                           // @def draw
        }
        extension Shape {
            func draw() { area() }                // @overrides draw @calls required @symbol Shape.draw~2 method
            func twice() -> Unit { area() }       // @def twice
        }
        struct Metres { func show() {} }          // @def show show
        class Base { func run(fast: Bool) {}      // @def base Base @def base_run run
            func run(slow: Bool) {} }
        class Box: Base {                         // @extends base @implements shape
            typealias Unit = Metres
            func area() -> Metres { Metres() }    // @def area @overrides required
            override func run(fast: Bool) {       // @overrides base_run
                super.run(fast: true)             // @calls base_run
            }
        }
        === Outside.swift
        extension Box: Shape {}
        extension URL { func tidy() {}            // @def tidy tidy
            init(box: Box) {} }                   // @def url_init init
        extension View { func card() -> some View { self } }   // @def card card
        extension Array where Element == Metres {
            func append(all: Int) { first?.show() }            // @def append
            func each() { for one in self { one.show() } }     // @calls show
        }
        private extension String { func slug() {} }
        === Use.swift
        func use<S: Shape>(box: Box, any: any Shape, some: S, url: URL, list: [Metres], text: String) {
            box.area(); box.draw()                // @calls area draw
            any.draw(); some.area()               // @calls draw required
            box.twice().show()                    // @calls twice show
            url.tidy()                            // @calls tidy
            URL(box: box).tidy()                  // @calls url_init tidy
            URL(string: "")?.tidy()               // @calls tidy @open -
            Text("").padding().card().card()      // @calls card @open -
            list.append(all: 1)                   // @calls append
            list.append(Metres)                   // @calls - @open -
            text.slug()                           // @calls -
        }
    """)


def test_labels_trailing_closures_and_initialisers(check):
    check("""
        === A.swift
        struct Cat { let name: String; func speak() {} }       // @def cat Cat @def meow speak
        struct Dog { func speak() {} }                         // @def dog Dog @def woof speak
        enum Mode { case fast, slow                            // @def fast fast
            case pet(Cat, friend: Dog) }                       // @def pet pet
        class Home {                                           // @def home
            init(cat: Cat) {}                                  // @def by_cat @symbol Home.init constructor
            convenience init() { self.init(cat: .init(name: "")) }   // @calls by_cat cat
            func add(_ cat: Cat) {}                            // @def add_cat
            func add(_ dog: Dog) {}                            // @def add_dog
            func add(named: String, age: Int = 1) {}           // @def add_named
            func add(mode: Mode) {}                            // @def add_mode
            func add(ages: Range<Int>) {}                      // @def open_ages
            func add(ages: ClosedRange<Int>) {}                // @def closed_ages
            func each(limit: Int = 0, body: (Cat) -> Void, done: ((Dog) -> Void)? = nil) {}   // @def each
            static func add(_ cat: Cat) -> Self {}             // @def static_add
            subscript(name: String) -> Dog { Dog() }           // @def subscript
        }
        func use(home: Home, unknown: Outside) {
            Home(cat: Cat(name: "a"))                          // @instantiates home cat
            home.add(Dog.init())                               // @calls add_dog dog
            home.add(named: "a")                               // @calls add_named
            home.add(unknown.thing)                            // @calls - @open add
            home.add(mode: .fast)                              // @calls add_mode @references fast
            home.add(mode: .pet(unknown.a, friend: unknown.b)) // @calls add_mode pet
            home.add(ages: 1..<3)                              // @calls open_ages
            home.add(ages: 1...3)                              // @calls closed_ages
            home.each { $0.speak() }                           // @calls each meow
            home.each(limit: 1) { _ in } done: { $0.speak() }  // @calls each woof
            Home.add(unknown.thing).add(named: "")             // @calls static_add add_named
            home["a"].speak()                                  // @calls subscript woof
        }
    """)


def test_optionals_patterns_closures_and_what_the_grammar_misreads(check):
    check("""
        === A.swift
        struct Cat { var friend: Dog?; func speak() -> Int {} }   // @def meow speak
        struct Dog { func speak() -> Int {} }                  // @def woof speak
        enum Pet { case cat(Cat), both(Cat, dog: Dog) }
        struct Box<T> { var item: T; static func empty() -> Box<T> {} }   // @def empty empty
        extension Box { func get() -> T { item } }             // @def get get
        func use(cat: Cat?, pet: Pet, cats: [Cat], dogs: [String: Dog], result: Result<Dog, Error>, thing: Any) async {
            cat?.friend!.speak()                               // @calls woof
            if let cat = cat?.friend { cat.speak() }           // @calls woof
            else { cat?.speak() }                              // @calls meow
            guard let cat else { return () }
            cat.friend.map { $0.speak() }                      // @calls woof
            switch pet {
            case .cat(let one): one.speak()                    // @calls meow
            case let .both(_, dog: one): one.speak()           // @calls woof
            }
            if case .success(let one) = result { one.speak() } // @calls woof
            for (_, one) in dogs { one.speak() }               // @calls woof
            dogs.forEach { key, one in one.speak() }           // @calls woof
            cats.compactMap(\\.friend).first?.speak()           // @calls woof
            cats.map { (a: $0, b: 1) }[0].a.speak()            // @calls meow
            (thing as? Dog)?.speak()                       // @calls woof
            thing.speak()                                 // @calls -
            let sum = 1 + cat.speak() * -dogs[""]!.speak()     // @calls meow woof
            Box<Dog>.empty().get().speak()                     // @calls empty get woof
            let run: @Sendable (Cat) async throws -> Void = { $0.speak() }   // @calls meow
            Box(item: cat).item.speak()                        // @calls A.swift#Box meow
        }
    """)


def test_signatures_docs_and_a_broken_declaration(check, client):
    root = check("""
        === A.swift
        class Shop {
            /// Sells one.
            @discardableResult
            public func sell(_ item: Int,
                             to buyer: String) throws(Failure) -> Int { 1 }   // @def sell
        }
        func broken() { let = ) }
        func after(shop: Shop) { shop.sell(1, to: "") }        // @calls sell
    """)
    sell = next(each for each in client.export(root) if each.get("name") == "sell")
    assert sell["signature"] == "public func sell(_ item: Int, to buyer: String) throws(Failure) -> Int"
    assert (sell["doc"], sell["start_line"]) == ("Sells one.", 3)


def test_an_extension_applies_only_where_its_constraints_hold(check):
    check("""
        === A.swift
        struct Cat {}
        struct Dog {}
        protocol Style {}
        struct Plain: Style {}
        extension Array where Element == Cat { func feed() {} }   // @def cats feed
        extension Array where Element == Dog { func feed() {} }   // @def dogs feed
        extension Style where Self == Plain { static func plain() -> Self {} }   // @def plain plain
        func apply(_ style: some Style) {}                        // @def apply
        func show<T: Encodable>(_ type: T.Type) {}                // @def any_show
        protocol Page: Codable { var size: Int { get } }          // @def size size
        extension Page { var size: Int { 1 } }
        struct Home: Page {}
        func show<T: Page>(_ type: T.Type) {}                     // @def page_show
        func pages(home: Home) {
            show(Home.self)                                       // @calls page_show
            show(Cat.self)                                        // @calls any_show
            home.size                                             // @references size
        }
        func use(cats: [Cat], dogs: [Dog], words: [String]) {
            cats.feed()                                           // @calls cats
            dogs.feed()                                           // @calls dogs
            words.feed()                                          // @calls -
            apply(.plain())                                       // @calls apply plain
        }
    """)
