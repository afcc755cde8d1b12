// The part of the core libraries, and of Flutter, that decides where calls lead: the members whose
// results or callbacks can carry a project's types. `$element` is what a `for` loop gives.

class bool {}
class num {}
class int extends num { int operator +(o); int operator -(o); int operator *(o); }
class double extends num { double operator +(o); double operator -(o); double operator *(o); double operator /(o); }
class Enum { String get name; int get index; }
class String {
  String operator +(o); String operator [](i); int get length; String trim(); String toLowerCase(); String toUpperCase();
  String substring(a, [b]); String replaceAll(a, b); String replaceFirst(a, b); List<String> split(a);
}

class Iterable<E> {
  E $element; E get first; E get last; E get single; E get firstOrNull; E get lastOrNull; E get singleOrNull;
  int get length; Iterator<E> get iterator; Iterable<E> get nonNulls; Iterable<(int, E)> get indexed;
  Iterable<T> map<T>(T Function(E) f); Iterable<T> expand<T>(Iterable<T> Function(E) f);
  Iterable<E> where(bool Function(E) f); Iterable<T> whereType<T>(); Iterable<T> cast<T>();
  Iterable<E> takeWhile(bool Function(E) f); Iterable<E> skipWhile(bool Function(E) f);
  Iterable<E> take(n); Iterable<E> skip(n); Iterable<E> followedBy(o);
  void forEach(void Function(E) f); bool any(bool Function(E) f); bool every(bool Function(E) f); bool contains(E e);
  E firstWhere(bool Function(E) f, {E Function() orElse}); E lastWhere(bool Function(E) f, {E Function() orElse});
  E singleWhere(bool Function(E) f, {E Function() orElse}); E elementAt(i);
  E reduce(E Function(E, E) f); T fold<T>(T initial, T Function(T, E) f);
  List<E> toList({growable}); Set<E> toSet(); String join([separator]);
}
class Iterator<E> { E get current; }
class List<E> extends Iterable<E> {
  List.of(Iterable<E> items, {growable}); List.from(Iterable<E> items, {growable}); List.unmodifiable(Iterable<E> items);
  List.generate(n, E Function(int) f, {growable}); List.filled(n, E e, {growable}); List.empty({growable});
  E operator [](i); List<E> operator +(o); Iterable<E> get reversed; List<E> sublist(a, [b]); Map<int, E> asMap();
  void add(E e); void addAll(Iterable<E> items); E removeAt(i); E removeLast(); void sort([int Function(E, E) f]);
  void removeWhere(bool Function(E) f); void retainWhere(bool Function(E) f); int indexWhere(bool Function(E) f, [start]);
}
class Set<E> extends Iterable<E> {
  Set.of(Iterable<E> items); Set.from(Iterable<E> items);
  bool add(E e); Set<E> union(o); Set<E> difference(o); Set<E> intersection(o); void removeWhere(bool Function(E) f);
}
class Queue<E> extends Iterable<E> { Queue.of(Iterable<E> items); Queue.from(Iterable<E> items); E removeFirst(); E removeLast(); }
class MapEntry<K, V> { MapEntry(K key, V value); K get key; V get value; }
class Map<K, V> {
  Map.of(Map<K, V> other); Map.from(Map<K, V> other); Map.unmodifiable(Map<K, V> other);
  Map.fromEntries(Iterable<MapEntry<K, V>> entries);
  V operator [](k); Iterable<K> get keys; Iterable<V> get values; Iterable<MapEntry<K, V>> get entries;
  V putIfAbsent(K k, V Function() f); V update(K k, V Function(V) f, {V Function() ifAbsent}); V remove(k);
  void forEach(void Function(K, V) f); void removeWhere(bool Function(K, V) f);
  Map<A, B> map<A, B>(MapEntry<A, B> Function(K, V) f);
}

typedef FutureOr<T> = T;
class Future<T> {
  Future.value([T value]); Future.sync(T Function() f); Future.microtask(T Function() f);
  static Future<List<R>> wait<R>(Iterable<Future<R>> futures);
  Future<R> then<R>(R Function(T) f, {onError}); Future<T> catchError(f, {test}); Future<T> whenComplete(f);
  Future<T> timeout(limit, {onTimeout}); Stream<T> asStream();
}
class Completer<T> { Future<T> get future; void complete([T value]); }
class Stream<T> {
  T $element; Future<T> get first; Future<T> get last; Future<List<T>> toList();
  StreamSubscription<T> listen(void Function(T) f, {onError, onDone, cancelOnError});
  Stream<R> map<R>(R Function(T) f); Stream<T> where(bool Function(T) f); Future<void> forEach(void Function(T) f);
  Future<T> firstWhere(bool Function(T) f, {orElse}); Stream<T> asBroadcastStream();
}
class StreamSubscription<T> {}
class StreamController<T> { StreamController.broadcast({onListen, onCancel, sync}); Stream<T> get stream; void add(T event); }

class State<T> { T get widget; BuildContext get context; }
class ValueNotifier<T> { ValueNotifier(T value); T value; }
class GlobalKey<T> { T get currentState; }
typedef ValueChanged<T> = void Function(T);
typedef ValueSetter<T> = void Function(T);
typedef ValueGetter<T> = T Function();
