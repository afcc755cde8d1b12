"""A Swift package in which most edits change which overload, extension or module another file's call means."""

_MANIFEST = 'import PackageDescription\nlet package = Package(name: "P", targets: [{}])\n'

FILES = {
    "Package.swift": [
        _MANIFEST.format('.target(name: "Core"), .target(name: "App")'),
        _MANIFEST.format('.target(name: "Core", path: "Sources")'),
        _MANIFEST.format('.target(name: "Kit", path: "Sources/Core"), .target(name: "App")'),
    ],
    "Sources/Core/Store.swift": [
        "public protocol Store { associatedtype Item\nfunc load() -> Item\nfunc save() }\n",
        "public class Store { public func load() -> Disk {}\npublic func save() {} }\n",
        "protocol Store { func save(to: Int) }\n",
    ],
    "Sources/Core/Disk.swift": [
        "public class Disk { public typealias Item = Disk\npublic func save() {} }\npublic func open() -> Disk {}\n",
        "public struct Disk: Store { public func save(to: Int = 1) {} }\npublic func open() -> URL {}\n",
        "class Disk {\nfunc broken( {\n",
    ],
    "Sources/Core/Extras.swift": [
        "extension Disk: Store {}\npublic extension Store { func save() { load() } }\n",
        "public extension URL { func save() {} }\nextension URL: Store {}\n",
        "private extension Disk { func load() -> Disk {} }\npublic func open(_ name: String) {}\n",
        "public extension Array where Element == Disk { func save() { first?.save() } }\n",
    ],
    "Sources/App/Exports.swift": ["@_exported import Core\n", "import Core\nfunc open() -> [Disk] {}\n"],
    "Sources/App/main.swift": [
        'let disk = open()\ndisk.save()\ndisk.load().save()\nopen("a")\n',
        "import Core\nclass Fast: Disk { override func save() { super.save() } }\n[open()].forEach { $0.save() }\n",
    ],
}
