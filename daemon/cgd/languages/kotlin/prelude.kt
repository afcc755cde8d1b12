// The part of the standard library that decides where calls lead: what containers hold, and what
// the lambdas of its functions are given. `vararg any: Any` stands for overloads with one result.
// A mutable collection is an alias of the read-only one, since Java's collections are both.

package kotlin

open class Any {
  fun toString(): String
  fun hashCode(): Int
  fun equals(other: Any): Boolean
}
object Unit
class Boolean
class Char
open class Number
interface Comparable<T>
interface Function
class KClass<T> {
  val java: Class<T>
}
class Byte : Number(), Comparable<Byte>
class Short : Number(), Comparable<Short>
class Float : Number(), Comparable<Float>
class Double : Number(), Comparable<Double>
class Long : Number(), Comparable<Long>
class Int : Number(), Comparable<Int> {
  fun plus(other: Int): Int
  fun minus(other: Int): Int
  fun times(other: Int): Int
  fun div(other: Int): Int
  fun rem(other: Int): Int
  fun rangeTo(other: Int): Iterable<Int>
}
interface CharSequence {
  val length: Int
  fun get(index: Int): Char
}
class String : CharSequence, Comparable<String> {
  fun plus(vararg any: Any): String
  fun substring(vararg any: Any): String
  fun replace(vararg any: Any): String
  fun trim(vararg any: Any): String
  fun trimIndent(vararg any: Any): String
  fun trimMargin(vararg any: Any): String
  fun lowercase(vararg any: Any): String
  fun uppercase(vararg any: Any): String
  fun removePrefix(vararg any: Any): String
  fun removeSuffix(vararg any: Any): String
  fun format(vararg any: Any): String
  fun split(vararg any: Any): List<String>
}
interface Appendable {
  fun append(vararg any: Any): Appendable
}
class StringBuilder : CharSequence, Appendable {
  fun append(vararg any: Any): StringBuilder
}
open class Throwable {
  val message: String
  val cause: Throwable
}
abstract class Enum : Comparable<Enum> {
  val name: String
  val ordinal: Int
}
data class Pair<A, B>(val first: A, val second: B)
data class Triple<A, B, C>(val first: A, val second: B, val third: C)
data class IndexedValue<T>(val index: Int, val value: T)
interface Lazy<T> {
  val value: T
  fun getValue(): T
}
class Result<T> {
  fun getOrNull(): T
  fun getOrThrow(): T
  fun onSuccess(action: (T) -> Unit): Result<T>
  fun onFailure(action: (Throwable) -> Unit): Result<T>
  fun <R> map(transform: (T) -> R): Result<R>
}

interface Iterator<T> {
  fun next(): T
  fun hasNext(): Boolean
}
interface Iterable<T> {
  fun iterator(): Iterator<T>
}
// Neither is an `Iterable`, but both have its functions.
interface Sequence<T> : Iterable<T>
class Array<T> : Iterable<T> {
  val size: Int
  fun get(index: Int): T
}
interface Collection<T> : Iterable<T> {
  val size: Int
  fun isEmpty(): Boolean
  fun add(vararg any: Any): Boolean
  fun addAll(vararg any: Any): Boolean
  fun remove(vararg any: Any): Boolean
  fun contains(vararg any: Any): Boolean
  fun clear()
}
interface List<T> : Collection<T> {
  fun get(index: Int): T
  fun removeAt(index: Int): T
  fun subList(from: Int, to: Int): List<T>
}
interface Set<T> : Collection<T>
interface Map<K, V> {
  data class Entry<K, V>(val key: K, val value: V)
  val size: Int
  val keys: Set<K>
  val values: Collection<V>
  val entries: Set<Entry<K, V>>
  fun iterator(): Iterator<Entry<K, V>>
  fun get(vararg any: Any): V
  fun getValue(vararg any: Any): V
  fun put(vararg any: Any): V
  fun remove(vararg any: Any): V
  fun getOrPut(key: K, default: () -> V): V
  fun forEach(action: (Entry<K, V>) -> Unit)
  fun <R> map(transform: (Entry<K, V>) -> R): List<R>
  fun <R> mapValues(transform: (Entry<K, V>) -> R): Map<K, R>
  fun filter(predicate: (Entry<K, V>) -> Boolean): Map<K, V>
  fun toMap(): Map<K, V>
  fun toMutableMap(): Map<K, V>
}
open class ArrayList<T> : List<T>
open class ArrayDeque<T> : List<T>
open class HashSet<T> : Set<T>
open class HashMap<K, V> : Map<K, V>
typealias MutableIterable<T> = Iterable<T>
typealias MutableCollection<T> = Collection<T>
typealias MutableList<T> = List<T>
typealias MutableSet<T> = Set<T>
typealias MutableMap<K, V> = Map<K, V>
typealias LinkedHashMap<K, V> = HashMap<K, V>
typealias LinkedHashSet<T> = HashSet<T>

fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.use(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.also(block: (T) -> Any): T
fun <T> T.takeIf(block: (T) -> Any): T
fun <T> T.takeUnless(block: (T) -> Any): T
fun <A, B> A.to(that: B): Pair<A, B>
fun Any.toString(): String
fun <R> run(block: () -> R): R
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <R> synchronized(lock: Any, block: () -> R): R
fun <R> runCatching(block: () -> R): Result<R>
fun <T> lazy(mode: Any = 0, initializer: () -> T): Lazy<T>
fun repeat(times: Int, action: (Int) -> Unit)
fun <T> requireNotNull(value: T, message: () -> Any = {}): T
fun <T> checkNotNull(value: T, message: () -> Any = {}): T
fun require(value: Boolean, message: () -> Any = {})
fun check(value: Boolean, message: () -> Any = {})
fun assert(value: Boolean, message: () -> Any = {})
fun print(message: Any = "")
fun println(message: Any = "")
fun error(message: Any = "")
fun TODO(message: Any = "")
fun buildString(action: StringBuilder.() -> Unit): String
fun <T> buildList(action: List<T>.() -> Unit): List<T>
fun <T> buildSet(action: Set<T>.() -> Unit): Set<T>
fun <K, V> buildMap(action: Map<K, V>.() -> Unit): Map<K, V>
fun <T> listOf(vararg elements: T): List<T>
fun <T> listOfNotNull(vararg elements: T): List<T>
fun <T> mutableListOf(vararg elements: T): List<T>
fun <T> arrayListOf(vararg elements: T): List<T>
fun <T> emptyList(vararg elements: T): List<T>
fun <T> setOf(vararg elements: T): Set<T>
fun <T> mutableSetOf(vararg elements: T): Set<T>
fun <T> emptySet(vararg elements: T): Set<T>
fun <T> arrayOf(vararg elements: T): Array<T>
fun <T> emptyArray(vararg elements: T): Array<T>
fun <T> sequenceOf(vararg elements: T): Sequence<T>
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> hashMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> emptyMap(vararg pairs: Pair<K, V>): Map<K, V>

fun <T> Iterable<T>.first(test: (T) -> Any = {}): T
fun <T> Iterable<T>.firstOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.last(test: (T) -> Any = {}): T
fun <T> Iterable<T>.lastOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.single(test: (T) -> Any = {}): T
fun <T> Iterable<T>.singleOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.find(test: (T) -> Any = {}): T
fun <T> Iterable<T>.maxBy(test: (T) -> Any = {}): T
fun <T> Iterable<T>.maxByOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.minBy(test: (T) -> Any = {}): T
fun <T> Iterable<T>.minByOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.any(test: (T) -> Boolean = {}): Boolean
fun <T> Iterable<T>.all(test: (T) -> Boolean = {}): Boolean
fun <T> Iterable<T>.none(test: (T) -> Boolean = {}): Boolean
fun <T> Iterable<T>.count(test: (T) -> Any = {}): Int
fun <T> Iterable<T>.indexOfFirst(test: (T) -> Any = {}): Int
fun <T> Iterable<T>.forEach(action: (T) -> Any)
fun <T> Iterable<T>.sumOf(action: (T) -> Any)
fun <T> Iterable<T>.filter(test: (T) -> Any): List<T>
fun <T> Iterable<T>.filterNot(test: (T) -> Any): List<T>
fun <T> Iterable<T>.onEach(test: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedBy(test: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedByDescending(test: (T) -> Any): List<T>
fun <T> Iterable<T>.distinctBy(test: (T) -> Any): List<T>
fun <T> Iterable<T>.takeWhile(test: (T) -> Any): List<T>
fun <T> Iterable<T>.dropWhile(test: (T) -> Any): List<T>
fun <T> Iterable<T>.toList(vararg any: Any): List<T>
fun <T> Iterable<T>.toMutableList(vararg any: Any): List<T>
fun <T> Iterable<T>.asList(vararg any: Any): List<T>
fun <T> Iterable<T>.filterNotNull(vararg any: Any): List<T>
fun <T> Iterable<T>.sorted(vararg any: Any): List<T>
fun <T> Iterable<T>.sortedWith(vararg any: Any): List<T>
fun <T> Iterable<T>.reversed(vararg any: Any): List<T>
fun <T> Iterable<T>.distinct(vararg any: Any): List<T>
fun <T> Iterable<T>.take(vararg any: Any): List<T>
fun <T> Iterable<T>.drop(vararg any: Any): List<T>
fun <T> Iterable<T>.orEmpty(vararg any: Any): List<T>
fun <T> Iterable<T>.plus(vararg any: Any): List<T>
fun <T> Iterable<T>.minus(vararg any: Any): List<T>
fun <T> Iterable<T>.toSet(): Set<T>
fun <T> Iterable<T>.toMutableSet(): Set<T>
fun <T, R> Iterable<T>.map(transform: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapNotNull(transform: (T) -> R): List<R>
fun <T> Iterable<T>.asSequence(): Sequence<T>
fun <T> Iterable<T>.toTypedArray(): Array<T>
fun <T> Iterable<T>.getOrNull(index: Int): T
fun <T> Iterable<T>.withIndex(): List<IndexedValue<T>>
fun <T> Iterable<T>.forEachIndexed(action: (Int, T) -> Unit)
fun <T> Iterable<T>.partition(test: (T) -> Boolean): Pair<List<T>, List<T>>
fun <T> Iterable<T>.joinToString(separator: Any = "", prefix: Any = "", postfix: Any = "", transform: (T) -> Any = {}): String
fun <R> Iterable<*>.filterIsInstance(): List<R>
fun <T, R> Iterable<T>.mapIndexed(transform: (Int, T) -> R): List<R>
fun <T, R> Iterable<T>.flatMap(transform: (T) -> Iterable<R>): List<R>
fun <T, R> Iterable<T>.fold(initial: R, operation: (R, T) -> R): R
fun <T, R> Iterable<T>.zip(other: Iterable<R>): List<Pair<T, R>>
fun <T, K> Iterable<T>.groupBy(key: (T) -> K): Map<K, List<T>>
fun <T, K> Iterable<T>.associateBy(key: (T) -> K): Map<K, T>
fun <T, V> Iterable<T>.associateWith(value: (T) -> V): Map<T, V>
fun <T, K, V> Iterable<T>.associate(transform: (T) -> Pair<K, V>): Map<K, V>
