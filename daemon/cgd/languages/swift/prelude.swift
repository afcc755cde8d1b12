// The part of the standard library that decides where calls lead: the members whose results or
// closures can carry a project's types. `_element` is what a `for` loop gives.

protocol Sequence {
    associatedtype Element
    var _element: Element { get }
    func map<T>(_ transform: (Element) -> T) -> [T]
    func compactMap<T>(_ transform: (Element) -> T?) -> [T]
    func flatMap<T>(_ transform: (Element) -> Sequence<T>) -> [T]
    func filter(_ isIncluded: (Element) -> Bool) -> [Element]
    func forEach(_ body: (Element) -> Void)
    func first(where predicate: (Element) -> Bool) -> Element?
    func contains(_ element: Element) -> Bool
    func contains(where predicate: (Element) -> Bool) -> Bool
    func allSatisfy(_ predicate: (Element) -> Bool) -> Bool
    func count(where predicate: (Element) -> Bool) -> Int
    func sorted(by order: (Element, Element) -> Bool = x) -> [Element]
    func min(by order: (Element, Element) -> Bool = x) -> Element?
    func max(by order: (Element, Element) -> Bool = x) -> Element?
    func reduce<R>(_ initial: R, _ next: (R, Element) -> R) -> R
    func reduce<R>(into initial: R, _ update: (R, Element) -> Void) -> R
    func enumerated() -> [(offset: Int, element: Element)]
    func reversed() -> [Element]
    func shuffled() -> [Element]
    func prefix(_ count: Int) -> [Element]
    func prefix(while predicate: (Element) -> Bool) -> [Element]
    func suffix(_ count: Int) -> [Element]
    func drop(while predicate: (Element) -> Bool) -> [Element]
    func dropFirst(_ count: Int = 1) -> [Element]
    func dropLast(_ count: Int = 1) -> [Element]
    func joined(separator: String) -> String
    var lazy: [Element] { get }
}
protocol Collection: Sequence<Element> {
    associatedtype Element
    var first: Element? { get }
    var last: Element? { get }
    var count: Int { get }
    var isEmpty: Bool { get }
    subscript(position: Any) -> Element { get }
    func last(where predicate: (Element) -> Bool) -> Element?
    func firstIndex(where predicate: (Element) -> Bool) -> Int?
    func firstIndex(of element: Element) -> Int?
    func lastIndex(where predicate: (Element) -> Bool) -> Int?
    func randomElement() -> Element?
    func removeFirst() -> Element
    func removeLast() -> Element
    func popLast() -> Element?
    func popFirst() -> Element?
    func remove(at position: Int) -> Element
    func removeAll(where predicate: (Element) -> Bool)
    func sort(by order: (Element, Element) -> Bool)
}
protocol BidirectionalCollection: Collection<Element> { associatedtype Element }
protocol RandomAccessCollection: BidirectionalCollection<Element> { associatedtype Element }
protocol MutableCollection: Collection<Element> { associatedtype Element }
protocol RangeReplaceableCollection: Collection<Element> { associatedtype Element }
protocol AsyncSequence {
    associatedtype Element
    var _element: Element { get }
}
protocol RawRepresentable {
    associatedtype RawValue
    var rawValue: RawValue { get }
}
protocol CaseIterable { static var allCases: [Self] { get } }

struct Array<Element>: RandomAccessCollection<Element>, MutableCollection<Element>, RangeReplaceableCollection<Element> {
    init(_ elements: Sequence<Element>) {}
    init(repeating element: Element, count: Int) {}
    func append(_ element: Element) {}
    func append(contentsOf elements: Sequence<Element>) {}
    func insert(_ element: Element, at position: Int) {}
}
struct ArraySlice<Element>: RandomAccessCollection<Element> {}
struct Set<Element>: Collection<Element> {
    init(_ elements: Sequence<Element>) {}
    func insert(_ element: Element) {}
    func remove(_ element: Element) -> Element? {}
    func union(_ other: Set<Element>) -> Set<Element> {}
    func subtracting(_ other: Set<Element>) -> Set<Element> {}
    func intersection(_ other: Set<Element>) -> Set<Element> {}
}
struct Dictionary<Key, Value>: Collection<(key: Key, value: Value)> {
    var keys: [Key]
    var values: [Value]
    subscript(key: Any) -> Value? { x }
    subscript(key: Any, default value: Value) -> Value { x }
    func removeValue(forKey key: Key) -> Value? {}
    func updateValue(_ value: Value, forKey key: Key) -> Value? {}
    func mapValues<T>(_ transform: (Value) -> T) -> [Key: T] {}
    func compactMapValues<T>(_ transform: (Value) -> T?) -> [Key: T] {}
    func filter(_ isIncluded: ((key: Key, value: Value)) -> Bool) -> [Key: Value] {}
}
struct Range<Bound>: RandomAccessCollection<Bound> {}
struct ClosedRange<Bound>: RandomAccessCollection<Bound> {}
struct PartialRangeFrom<Bound>: Sequence<Bound> {}
struct PartialRangeThrough<Bound> {}
struct PartialRangeUpTo<Bound> {}
struct AsyncStream<Element>: AsyncSequence<Element> {}
struct AsyncThrowingStream<Element, Failure>: AsyncSequence<Element> {}
struct Task<Success, Failure> {
    init(priority: TaskPriority = x, operation: () -> Success) {}
    var value: Success
}
enum Optional<Wrapped> {
    func map<T>(_ transform: (Wrapped) -> T) -> T? {}
    func flatMap<T>(_ transform: (Wrapped) -> T?) -> T? {}
}
enum Result<Success, Failure> {
    case success(Success)
    case failure(Failure)
    init(catching body: () -> Success) {}
    func get() -> Success {}
    func map<T>(_ transform: (Success) -> T) -> Result<T, Failure> {}
    func mapError<E>(_ transform: (Failure) -> E) -> Result<Success, E> {}
    func flatMap<T>(_ transform: (Success) -> Result<T, Failure>) -> Result<T, Failure> {}
}

protocol StringProtocol: BidirectionalCollection<Character> {
    func lowercased() -> String
    func uppercased() -> String
    func trimmingCharacters(in set: CharacterSet) -> String
    func replacingOccurrences(of target: String, with replacement: String, options: Any = x) -> String
    func components(separatedBy separator: Any) -> [String]
    func split(separator: Any, maxSplits: Int = x, omittingEmptySubsequences: Bool = x) -> [String]
    func data(using encoding: Any, allowLossyConversion: Bool = x) -> Data?
    func hasPrefix(_ prefix: String) -> Bool
    func hasSuffix(_ suffix: String) -> Bool
}
struct String: StringProtocol, Codable, Hashable {}
struct Int: FixedWidthInteger, BinaryInteger, Numeric, Comparable, Codable, Hashable {}
struct Double: BinaryFloatingPoint, FloatingPoint, Numeric, Comparable, Codable, Hashable {}
struct Bool: Codable, Hashable {}

protocol Decoder {
    func container<Key>(keyedBy type: Key.Type) -> KeyedDecodingContainer<Key>
    func singleValueContainer() -> SingleValueDecodingContainer
    func unkeyedContainer() -> UnkeyedDecodingContainer
}
protocol SingleValueDecodingContainer { func decode<T>(_ type: T.Type) -> T }
protocol UnkeyedDecodingContainer { func decode<T>(_ type: T.Type) -> T }
struct KeyedDecodingContainer<Key> {
    func decode<T>(_ type: T.Type, forKey key: Key) -> T {}
    func decodeIfPresent<T>(_ type: T.Type, forKey key: Key) -> T? {}
}
protocol Encoder { func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> }
struct KeyedEncodingContainer<Key> {
    func encode(_ value: Any, forKey key: Key) {}
    func encodeIfPresent(_ value: Any, forKey key: Key) {}
}
class JSONDecoder { func decode<T>(_ type: T.Type, from data: Data) -> T {} }

func min<T>(_ values: T...) -> T {}
func max<T>(_ values: T...) -> T {}
func abs<T>(_ value: T) -> T {}
func print(_ items: Any..., separator: String = x, terminator: String = x) {}
func zip<A, B>(_ first: Sequence<A>, _ second: Sequence<B>) -> [(A, B)] {}
macro require<T>(_ value: T?, _ comment: String = x) -> T
func XCTUnwrap<T>(_ value: T?, _ message: String = x) -> T {}
func NSLocalizedString(_ key: String, tableName: Any = x, bundle: Any = x, value: Any = x, comment: String) -> String {}
