// The part of the standard library that decides where calls lead: what containers hold, and what
// the functions given to their methods take. `any: Any*` stands for overloads with one result.
// A name stands for its mutable and its immutable collection alike.

package scala

class Any {
  def toString(): String
  def hashCode(): Int
  def equals(other: Any): Boolean
  def getClass(): Any
  def synchronized[B](body: B): B
}
type AnyRef = Any
type AnyVal = Any
type Object = Any
final class Unit
final class Boolean
final class Char
final class Byte
final class Short
final class Long
final class Float
final class Double
final class Int {
  def +(other: Int): Int
  def -(other: Int): Int
  def *(other: Int): Int
  def /(other: Int): Int
  def %(other: Int): Int
  def to(end: Int): Seq[Int]
  def until(end: Int): Seq[Int]
}
final class String {
  def +(any: Any*): String
  def substring(any: Any*): String
  def replace(any: Any*): String
  def replaceAll(any: Any*): String
  def replaceFirst(any: Any*): String
  def trim(any: Any*): String
  def toLowerCase(any: Any*): String
  def toUpperCase(any: Any*): String
  def stripMargin(any: Any*): String
  def stripPrefix(any: Any*): String
  def stripSuffix(any: Any*): String
  def format(any: Any*): String
  def split(any: Any*): Array[String]
  def length(): Int
  def toInt: Int
}
class Throwable {
  def getMessage(): String
}
final case class Tuple2[A, B](_1: A, _2: B) {
  def swap: Tuple2[B, A]
}
final case class Tuple3[A, B, C](_1: A, _2: B, _3: C)
final case class Tuple4[A, B, C, D](_1: A, _2: B, _3: C, _4: D)
final case class Tuple5[A, B, C, D, E](_1: A, _2: B, _3: C, _4: D, _5: E)
implicit class ArrowAssoc[A](self: A) {
  def ->[B](other: B): Tuple2[A, B]
}
def identity[A](value: A): A
def implicitly[A]: A
def summon[A]: A

trait IterableOnce[A] {
  def filter(test: A => Boolean): this.type
  def filterNot(test: A => Boolean): this.type
  def withFilter(test: A => Boolean): this.type
  def takeWhile(test: A => Boolean): this.type
  def dropWhile(test: A => Boolean): this.type
  def exists(test: A => Boolean): Boolean
  def forall(test: A => Boolean): Boolean
  def sortBy(key: A => Any): this.type
  def distinctBy(key: A => Any): this.type
  def maxBy(key: A => Any): A
  def minBy(key: A => Any): A
  def ++(any: Any*): this.type
  def take(any: Any*): this.type
  def drop(any: Any*): this.type
  def slice(any: Any*): this.type
  def tail: this.type
  def init: this.type
  def reverse: this.type
  def distinct: this.type
  def sorted: this.type
  def head: A
  def last: A
  def headOption: Option[A]
  def lastOption: Option[A]
  def isEmpty: Boolean
  def nonEmpty: Boolean
  def size: Int
  def toList: List[A]
  def toSeq: Seq[A]
  def toVector: Vector[A]
  def toSet: Set[A]
  def toArray: Array[A]
  def iterator: Iterator[A]
  def foreach(f: A => Any): Unit
  def find(test: A => Boolean): Option[A]
  def count(test: A => Boolean): Int
  def collectFirst[B](f: A => B): Option[B]
  def sortWith(less: (A, A) => Boolean): this.type
  def foldLeft[B](zero: B)(f: (B, A) => B): B
  def foldRight[B](zero: B)(f: (A, B) => B): B
  def reduce(f: (A, A) => A): A
  def groupBy[K](key: A => K): Map[K, Seq[A]]
  def partition(test: A => Boolean): Tuple2[this.type, this.type]
  def zip[B](other: IterableOnce[B]): Seq[Tuple2[A, B]]
  def zipWithIndex: Seq[Tuple2[A, Int]]
  def mkString(any: Any*): String
}
trait Iterator[A] extends IterableOnce[A] {
  def next(): A
  def map[B](f: A => B): Iterator[B]
  def flatMap[B](f: A => IterableOnce[B]): Iterator[B]
  def collect[B](f: A => B): Iterator[B]
}
trait Iterable[A] extends IterableOnce[A] {
  def map[B](f: A => B): Iterable[B]
  def flatMap[B](f: A => IterableOnce[B]): Iterable[B]
  def collect[B](f: A => B): Iterable[B]
}
trait Seq[A] extends Iterable[A] {
  def apply(index: Int): A
  def length: Int
  def :+(item: A): this.type
  def +:(item: A): this.type
  def map[B](f: A => B): Seq[B]
  def flatMap[B](f: A => IterableOnce[B]): Seq[B]
  def collect[B](f: A => B): Seq[B]
}
class List[A] extends Seq[A] {
  def ::(item: A): List[A]
  def map[B](f: A => B): List[B]
  def flatMap[B](f: A => IterableOnce[B]): List[B]
  def collect[B](f: A => B): List[B]
}
class Vector[A] extends Seq[A] {
  def map[B](f: A => B): Vector[B]
  def flatMap[B](f: A => IterableOnce[B]): Vector[B]
  def collect[B](f: A => B): Vector[B]
}
class Array[A] extends Seq[A] {
  def map[B](f: A => B): Array[B]
  def flatMap[B](f: A => IterableOnce[B]): Array[B]
  def collect[B](f: A => B): Array[B]
}
trait Set[A] extends Iterable[A] {
  def map[B](f: A => B): Set[B]
  def flatMap[B](f: A => IterableOnce[B]): Set[B]
  def collect[B](f: A => B): Set[B]
}
class ListBuffer[A] extends Seq[A]
class ArrayBuffer[A] extends Seq[A]
object Seq {
  def apply[A](items: A*): Seq[A]
  def empty[A]: Seq[A]
}
object List {
  def apply[A](items: A*): List[A]
  def empty[A]: List[A]
}
object Vector {
  def apply[A](items: A*): Vector[A]
  def empty[A]: Vector[A]
}
object Array {
  def apply[A](items: A*): Array[A]
  def empty[A]: Array[A]
}
object Set {
  def apply[A](items: A*): Set[A]
  def empty[A]: Set[A]
}
object ListBuffer {
  def apply[A](items: A*): ListBuffer[A]
  def empty[A]: ListBuffer[A]
}
object ArrayBuffer {
  def apply[A](items: A*): ArrayBuffer[A]
  def empty[A]: ArrayBuffer[A]
}
trait Map[K, V] extends Iterable[Tuple2[K, V]] {
  def apply(key: K): V
  def get(key: K): Option[V]
  def getOrElse(key: K, default: Any): V
  def getOrElseUpdate(key: K, default: Any): V
  def keys: Iterable[K]
  def keySet: Set[K]
  def values: Iterable[V]
}
object Map {
  def apply[K, V](pairs: Tuple2[K, V]*): Map[K, V]
  def empty[K, V]: Map[K, V]
}

class Option[A] extends IterableOnce[A] {
  def get: A
  def orNull: A
  def isDefined: Boolean
  def getOrElse(default: Any): A
  def orElse(other: Any): Option[A]
  def fold[B](ifEmpty: B)(f: A => B): B
  def toRight[L](left: L): Either[L, A]
  def map[B](f: A => B): Option[B]
  def flatMap[B](f: A => IterableOnce[B]): Option[B]
  def collect[B](f: A => B): Option[B]
}
object Option {
  def apply[A](value: A): Option[A]
  def empty[A]: Option[A]
}
final case class Some[A](value: A) extends Option[A]
class Either[L, A] {
  def map[B](f: A => B): Either[L, B]
  def flatMap[B](f: A => Either[L, B]): Either[L, B]
  def foreach(f: A => Any): Unit
  def fold[B](left: L => B, right: A => B): B
  def getOrElse(default: Any): A
  def toOption: Option[A]
}
final case class Left[L, A](value: L) extends Either[L, A]
final case class Right[L, A](value: A) extends Either[L, A]
class Try[A] {
  def get: A
  def getOrElse(default: Any): A
  def toOption: Option[A]
  def foreach(f: A => Any): Unit
  def recover(f: Throwable => Any): Try[A]
  def map[B](f: A => B): Try[B]
  def flatMap[B](f: A => Try[B]): Try[B]
  def collect[B](f: A => B): Try[B]
}
object Try {
  def apply[A](body: A): Try[A]
}
final case class Success[A](value: A) extends Try[A]
final case class Failure[A](exception: Throwable) extends Try[A]
trait Future[A] {
  def foreach(f: A => Any): Unit
  def onComplete(f: Try[A] => Any): Unit
  def recover(f: Throwable => Any): Future[A]
  def map[B](f: A => B): Future[B]
  def flatMap[B](f: A => Future[B]): Future[B]
  def collect[B](f: A => B): Future[B]
}
object Future {
  def apply[A](body: A): Future[A]
  def successful[A](body: A): Future[A]
}
object Using {
  def apply[R, B](resource: R)(f: R => B): Try[B]
  def resource[R, B](resource: R)(f: R => B): B
}
