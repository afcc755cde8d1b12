// The part of the JDK that decides where calls lead: each type with its public ancestors, and the
// members whose results matter or that an inner class may inherit. `Object... any` stands for
// overloads that all give the same result. Simple names are unique across this file.

package java.lang;
class Object { boolean equals(Object o); int hashCode(); String toString(); Class<?> getClass(); Object clone(); void finalize(); void notify(); void notifyAll(); void wait(); void wait(long t); }
final class $Array<E> implements Cloneable, Serializable { E $element; int length; E[] clone(); }
interface Cloneable {}
interface AutoCloseable { void close(); }
interface Runnable { void run(); }
interface Readable { int read(CharBuffer b); }
interface Appendable { Appendable append(char c); Appendable append(CharSequence s); Appendable append(CharSequence s, int a, int b); }
interface Comparable<T> { int compareTo(T o); }
interface Iterable<T> { T $element; Iterator<T> iterator(); default void forEach(Consumer<T> a); default Spliterator<T> spliterator(); }
interface CharSequence { int length(); char charAt(int i); CharSequence subSequence(int a, int b); default IntStream chars(); }
final class String implements CharSequence, Comparable<String>, Serializable {
  String substring(Object... any); String trim(); String strip(); String toLowerCase(Object... any); String toUpperCase(Object... any); String intern();
  String replace(Object... any); String replaceAll(Object... any); String replaceFirst(Object... any); String concat(String s); String repeat(int n); String formatted(Object... any);
  static String format(Object... any); static String valueOf(Object... any); static String join(Object... any); String[] split(Object... any); char[] toCharArray(); byte[] getBytes(Object... any);
  int indexOf(Object... any); int lastIndexOf(Object... any); int codePointAt(int i); int compareToIgnoreCase(String s); Stream<String> lines();
  boolean isEmpty(); boolean isBlank(); boolean startsWith(Object... any); boolean endsWith(String s); boolean contains(CharSequence s); boolean matches(String s); boolean equalsIgnoreCase(String s);
}
final class StringBuilder implements CharSequence, Appendable, Serializable { StringBuilder append(Object... any); StringBuilder insert(Object... any); StringBuilder reverse(); String substring(Object... any); }
final class StringBuffer implements CharSequence, Appendable, Serializable { StringBuffer append(Object... any); StringBuffer insert(Object... any); String substring(Object... any); }
class Number implements Serializable { byte byteValue(); short shortValue(); int intValue(); long longValue(); float floatValue(); double doubleValue(); }
final class Boolean implements Comparable<Boolean>, Serializable { static Boolean TRUE, FALSE; static Class<Boolean> TYPE; static Boolean valueOf(Object o); static boolean parseBoolean(String s); boolean booleanValue(); static String toString(boolean b); }
final class Character implements Comparable<Character>, Serializable { static char MIN_VALUE, MAX_VALUE; static Class<Character> TYPE; static Character valueOf(char c); char charValue(); static String toString(int c); static char toUpperCase(char c); static char toLowerCase(char c); static int toUpperCase(int c); static int toLowerCase(int c); static boolean isDigit(int c); static boolean isLetter(int c); static boolean isWhitespace(int c); }
final class Byte extends Number implements Comparable<Byte> { static byte MIN_VALUE, MAX_VALUE; static int SIZE, BYTES; static Class<Byte> TYPE; static Byte valueOf(Object... any); static byte parseByte(Object... any); }
final class Short extends Number implements Comparable<Short> { static short MIN_VALUE, MAX_VALUE; static int SIZE, BYTES; static Class<Short> TYPE; static Short valueOf(Object... any); static short parseShort(Object... any); }
final class Integer extends Number implements Comparable<Integer> { static int MIN_VALUE, MAX_VALUE, SIZE, BYTES; static Class<Integer> TYPE; static Integer valueOf(Object... any); static int parseInt(Object... any); static int compare(int a, int b); static String toString(int i); static String toHexString(int i); }
final class Long extends Number implements Comparable<Long> { static long MIN_VALUE, MAX_VALUE; static int SIZE, BYTES; static Class<Long> TYPE; static Long valueOf(Object... any); static long parseLong(Object... any); static int compare(long a, long b); static String toString(long i); static String toHexString(long i); }
final class Float extends Number implements Comparable<Float> { static float MIN_VALUE, MAX_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY; static Class<Float> TYPE; static Float valueOf(Object o); static float parseFloat(String s); static int floatToIntBits(float f); static int floatToRawIntBits(float f); static float intBitsToFloat(int i); static int compare(float a, float b); static String toString(float f); }
final class Double extends Number implements Comparable<Double> { static double MIN_VALUE, MAX_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY; static Class<Double> TYPE; static Double valueOf(Object o); static double parseDouble(String s); static long doubleToLongBits(double d); static long doubleToRawLongBits(double d); static double longBitsToDouble(long l); static int compare(double a, double b); static String toString(double d); static boolean isNaN(Object... any); static boolean isInfinite(Object... any); }
final class Void {}
final class Math {
  static double PI, E; static int max(int a, int b); static long max(long a, long b); static float max(float a, float b); static double max(double a, double b);
  static int min(int a, int b); static long min(long a, long b); static float min(float a, float b); static double min(double a, double b);
  static int abs(int a); static long abs(long a); static float abs(float a); static double abs(double a); static int round(float a); static long round(double a);
  static double sqrt(double a); static double pow(double a, double b); static double floor(double a); static double ceil(double a); static double log(double a); static double exp(double a); static double sin(double a); static double cos(double a); static double random();
}
final class System { static PrintStream out, err; static InputStream in; static long currentTimeMillis(); static long nanoTime(); static String getProperty(Object... any); static String lineSeparator(); static int identityHashCode(Object o); static String getenv(String name); }
class Enum<E> implements Comparable<E>, Serializable { String name(); int ordinal(); int compareTo(E o); Class<E> getDeclaringClass(); static E[] values(); static E valueOf(String name); static <T> T valueOf(Class<T> type, String name); }
final class Class<T> implements Type, GenericDeclaration, Serializable {
  T cast(Object o); T newInstance(); T[] getEnumConstants(); <U> Class<U> asSubclass(Class<U> c); <A> A getAnnotation(Class<A> c); static Class<?> forName(Object... any);
  Constructor<T> getConstructor(Object... any); Constructor<T> getDeclaredConstructor(Object... any); Constructor<?>[] getConstructors(); Constructor<?>[] getDeclaredConstructors();
  Method getMethod(Object... any); Method getDeclaredMethod(Object... any); Method[] getMethods(); Method[] getDeclaredMethods(); Field getField(String n); Field getDeclaredField(String n); Field[] getFields(); Field[] getDeclaredFields();
  String getName(); String getSimpleName(); String getCanonicalName(); Class<?> getSuperclass(); Class<?> getComponentType(); Class<?> getEnclosingClass(); Class<?> getDeclaringClass(); Class<?>[] getInterfaces(); Type getGenericSuperclass(); Type[] getGenericInterfaces();
  Package getPackage(); ClassLoader getClassLoader(); int getModifiers(); boolean isInstance(Object o); boolean isAssignableFrom(Class<?> c); boolean isArray(); boolean isInterface(); boolean isPrimitive(); InputStream getResourceAsStream(String n); URL getResource(String n);
}
class Package implements AnnotatedElement { String getName(); }
class ClassLoader { Class<?> loadClass(String n); ClassLoader getParent(); InputStream getResourceAsStream(String n); URL getResource(String n); static ClassLoader getSystemClassLoader(); }
class Thread implements Runnable { static int MIN_PRIORITY, NORM_PRIORITY, MAX_PRIORITY; void run(); void start(); void interrupt(); String getName(); static Thread currentThread(); ClassLoader getContextClassLoader(); }
class ThreadLocal<T> { T get(); void set(T v); void remove(); static <S> ThreadLocal<S> withInitial(Supplier<S> s); }
class InheritableThreadLocal<T> extends ThreadLocal<T> {}
class Throwable implements Serializable { String getMessage(); String getLocalizedMessage(); Throwable getCause(); Throwable initCause(Throwable t); Throwable[] getSuppressed(); StackTraceElement[] getStackTrace(); }
final class StackTraceElement implements Serializable { String getClassName(); String getMethodName(); String getFileName(); int getLineNumber(); }
class Error extends Throwable {} class AssertionError extends Error {} class Exception extends Throwable {} class RuntimeException extends Exception {} class InterruptedException extends Exception {}
class IllegalArgumentException extends RuntimeException {} class IllegalStateException extends RuntimeException {} class NullPointerException extends RuntimeException {} class UnsupportedOperationException extends RuntimeException {}
class IndexOutOfBoundsException extends RuntimeException {} class ClassCastException extends RuntimeException {} class ArithmeticException extends RuntimeException {} class SecurityException extends RuntimeException {} class NumberFormatException extends IllegalArgumentException {}
class ReflectiveOperationException extends Exception {} class ClassNotFoundException extends ReflectiveOperationException {} class NoSuchMethodException extends ReflectiveOperationException {} class IllegalAccessException extends ReflectiveOperationException {}

package java.lang.annotation;
interface Annotation { Class<Annotation> annotationType(); }

package java.lang.ref;
class Reference<T> { T get(); void clear(); } class WeakReference<T> extends Reference<T> { WeakReference(T v, Object... any) {} } class SoftReference<T> extends Reference<T> { SoftReference(T v, Object... any) {} } class PhantomReference<T> extends Reference<T> {}

package java.lang.reflect;
interface Type { default String getTypeName(); }
interface ParameterizedType extends Type { Type[] getActualTypeArguments(); Type getRawType(); Type getOwnerType(); }
interface WildcardType extends Type { Type[] getUpperBounds(); Type[] getLowerBounds(); }
interface GenericArrayType extends Type { Type getGenericComponentType(); }
interface TypeVariable<D> extends Type, AnnotatedElement { Type[] getBounds(); D getGenericDeclaration(); String getName(); }
interface AnnotatedElement { <A> A getAnnotation(Class<A> c); Annotation[] getAnnotations(); Annotation[] getDeclaredAnnotations(); }
interface GenericDeclaration extends AnnotatedElement { TypeVariable<?>[] getTypeParameters(); }
interface Member { String getName(); int getModifiers(); Class<?> getDeclaringClass(); }
class AccessibleObject implements AnnotatedElement {}
class Executable extends AccessibleObject implements Member, GenericDeclaration { Class<?>[] getParameterTypes(); Type[] getGenericParameterTypes(); int getParameterCount(); }
final class Method extends Executable { Object invoke(Object... any); Class<?> getReturnType(); Type getGenericReturnType(); }
final class Constructor<T> extends Executable { T newInstance(Object... any); }
final class Field extends AccessibleObject implements Member { Object get(Object o); Class<?> getType(); Type getGenericType(); }

package java.io;
interface Serializable {} interface Closeable extends AutoCloseable { void close(); } interface Flushable { void flush(); } interface DataInput {} interface DataOutput {} interface ObjectInput extends DataInput, AutoCloseable {} interface ObjectOutput extends DataOutput, AutoCloseable {}
class IOException extends Exception {} class FileNotFoundException extends IOException {} class UncheckedIOException extends RuntimeException {}
class File implements Comparable<File>, Serializable { static String separator; String getName(); String getPath(); String getAbsolutePath(); File getParentFile(); File getAbsoluteFile(); File[] listFiles(Object... any); Path toPath(); URI toURI(); long length(); boolean exists(); }
class InputStream implements Closeable { int read(); int read(byte[] b); int read(byte[] b, int o, int n); long skip(long n); int available(); void close(); void reset(); byte[] readAllBytes(); }
class OutputStream implements Closeable, Flushable { void write(int b); void write(byte[] b); void write(byte[] b, int o, int n); void flush(); void close(); }
class Reader implements Closeable, Readable { int read(); int read(char[] b); int read(char[] b, int o, int n); void close(); }
class Writer implements Closeable, Flushable, Appendable { void write(int c); void write(String s); void write(char[] b); void write(char[] b, int o, int n); void write(String s, int o, int n); void flush(); void close(); }
class FilterInputStream extends InputStream { InputStream in; } class FileInputStream extends InputStream {} class ByteArrayInputStream extends InputStream {} class BufferedInputStream extends FilterInputStream {} class DataInputStream extends FilterInputStream implements DataInput {}
class FilterOutputStream extends OutputStream { OutputStream out; } class FileOutputStream extends OutputStream {} class ByteArrayOutputStream extends OutputStream { byte[] toByteArray(); } class BufferedOutputStream extends FilterOutputStream {} class DataOutputStream extends FilterOutputStream implements DataOutput {}
class ObjectInputStream extends InputStream implements ObjectInput { Object readObject(); int readInt(); } class ObjectOutputStream extends OutputStream implements ObjectOutput {} class PrintStream extends FilterOutputStream implements Appendable {}
class StringReader extends Reader {} class InputStreamReader extends Reader {} class FileReader extends InputStreamReader {} class BufferedReader extends Reader { String readLine(); Stream<String> lines(); }
class StringWriter extends Writer {} class OutputStreamWriter extends Writer {} class FileWriter extends OutputStreamWriter {} class BufferedWriter extends Writer {} class PrintWriter extends Writer {}

package java.nio;
class Buffer { int remaining(); int position(); int limit(); int capacity(); }
class ByteBuffer extends Buffer implements Comparable<ByteBuffer> { static ByteBuffer wrap(Object... any); static ByteBuffer allocate(int n); ByteBuffer order(Object o); ByteBuffer put(Object... any); ByteBuffer putInt(Object... any); ByteBuffer putLong(Object... any); ByteBuffer flip(); ByteBuffer slice(); ByteBuffer duplicate(); byte[] array(); byte get(); int getInt(Object... any); long getLong(Object... any); }
class CharBuffer extends Buffer implements Comparable<CharBuffer>, CharSequence, Appendable, Readable { static CharBuffer wrap(Object... any); }
package java.nio.charset;
class Charset implements Comparable<Charset> { String name(); static Charset forName(String n); static Charset defaultCharset(); }
final class StandardCharsets { static Charset UTF_8, UTF_16, US_ASCII, ISO_8859_1; }
package java.nio.file;
interface DirectoryStream<T> extends Closeable, Iterable<T> {}
final class Files { static Stream<Path> list(Path p); static Stream<Path> walk(Object... any); static Stream<String> lines(Object... any); static List<String> readAllLines(Object... any); static String readString(Object... any); static byte[] readAllBytes(Path p); static InputStream newInputStream(Object... any); static OutputStream newOutputStream(Object... any); static BufferedReader newBufferedReader(Object... any); static DirectoryStream<Path> newDirectoryStream(Object... any); }
interface Watchable {} final class Paths { static Path get(Object... any); }
interface Path extends Comparable<Path>, Iterable<Path>, Watchable { static Path of(Object... any); Path resolve(Object o); Path relativize(Path p); Path getParent(); Path getFileName(); Path normalize(); Path toAbsolutePath(); File toFile(); URI toUri(); }
package java.net;
final class URI implements Comparable<URI>, Serializable { static URI create(String s); URL toURL(); String getPath(); } final class URL implements Serializable { URI toURI(); InputStream openStream(); String getPath(); }
class InetAddress implements Serializable { byte[] getAddress(); String getHostAddress(); String getHostName(); static InetAddress getByName(String n); } final class Inet4Address extends InetAddress {} final class Inet6Address extends InetAddress {}
package java.time;
final class Duration implements Comparable<Duration>, TemporalAmount, Serializable { static Duration ZERO; static Duration ofNanos(long n); static Duration ofMillis(long n); static Duration ofSeconds(Object... any); static Duration ofMinutes(long n); static Duration ofHours(long n); static Duration ofDays(long n); static Duration between(Object... any); long toNanos(); long toMillis(); long getSeconds(); }
package java.time.temporal;
interface TemporalAmount {}
package java.math;
class BigInteger extends Number implements Comparable<BigInteger> { static BigInteger ZERO, ONE, TEN; static BigInteger valueOf(long n); BigInteger add(BigInteger n); BigInteger subtract(BigInteger n); BigInteger multiply(BigInteger n); BigInteger divide(BigInteger n); BigInteger negate(); BigInteger abs(); BigInteger pow(int n); }
class BigDecimal extends Number implements Comparable<BigDecimal> { static BigDecimal ZERO, ONE, TEN; static BigDecimal valueOf(Object... any); BigDecimal add(Object... any); BigDecimal subtract(Object... any); BigDecimal multiply(Object... any); BigDecimal divide(Object... any); BigDecimal setScale(Object... any); BigDecimal negate(); }
package java.util.regex;
final class Pattern implements Serializable { static Pattern compile(Object... any); static String quote(String s); Matcher matcher(CharSequence s); String pattern(); String[] split(Object... any); }
interface MatchResult { String group(Object... any); int start(Object... any); int end(Object... any); } final class Matcher implements MatchResult { boolean matches(); boolean find(Object... any); String replaceAll(Object o); }

package java.util.function;
interface Supplier<T> { T get(); } interface BooleanSupplier { boolean getAsBoolean(); } interface IntSupplier { int getAsInt(); } interface LongSupplier { long getAsLong(); } interface DoubleSupplier { double getAsDouble(); }
interface Consumer<T> { void accept(T t); default Consumer<T> andThen(Consumer<T> next); } interface BiConsumer<T, U> { void accept(T t, U u); } interface ObjIntConsumer<T> { void accept(T t, int i); }
interface ObjLongConsumer<T> { void accept(T t, long l); } interface ObjDoubleConsumer<T> { void accept(T t, double d); }
interface IntConsumer { void accept(int i); } interface LongConsumer { void accept(long l); } interface DoubleConsumer { void accept(double d); }
interface Function<T, R> { R apply(T t); default <V> Function<T, V> andThen(Function<R, V> next); default <V> Function<V, R> compose(Function<V, T> first); static <V> Function<V, V> identity(); }
interface BiFunction<T, U, R> { R apply(T t, U u); } interface UnaryOperator<T> extends Function<T, T> {} interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface Predicate<T> { boolean test(T t); default Predicate<T> and(Predicate<T> p); default Predicate<T> or(Predicate<T> p); default Predicate<T> negate(); static <V> Predicate<V> not(Predicate<V> p); }
interface BiPredicate<T, U> { boolean test(T t, U u); } interface IntPredicate { boolean test(int i); } interface IntUnaryOperator { int applyAsInt(int i); } interface IntBinaryOperator { int applyAsInt(int a, int b); }
interface IntFunction<R> { R apply(int i); } interface LongFunction<R> { R apply(long l); } interface DoubleFunction<R> { R apply(double d); }
interface ToIntFunction<T> { int applyAsInt(T t); } interface ToLongFunction<T> { long applyAsLong(T t); } interface ToDoubleFunction<T> { double applyAsDouble(T t); }

package java.util;
interface RandomAccess {} class NoSuchElementException extends RuntimeException {}
interface Iterator<E> { boolean hasNext(); E next(); default void remove(); default void forEachRemaining(Consumer<E> a); }
interface ListIterator<E> extends Iterator<E> { E previous(); boolean hasPrevious(); int nextIndex(); int previousIndex(); }
interface Enumeration<E> { boolean hasMoreElements(); E nextElement(); }
interface Spliterator<T> { boolean tryAdvance(Consumer<T> a); Spliterator<T> trySplit(); long estimateSize(); int characteristics(); default void forEachRemaining(Consumer<T> a); }
interface Comparator<T> {
  int compare(T a, T b); default Comparator<T> reversed(); default Comparator<T> thenComparing(Comparator<T> c); default <U> Comparator<T> thenComparing(Function<T, U> key); default <U> Comparator<T> thenComparing(Function<T, U> key, Comparator<U> c);
  default Comparator<T> thenComparingInt(ToIntFunction<T> key); default Comparator<T> thenComparingLong(ToLongFunction<T> key); default Comparator<T> thenComparingDouble(ToDoubleFunction<T> key);
  static <V, U> Comparator<V> comparing(Function<V, U> key); static <V, U> Comparator<V> comparing(Function<V, U> key, Comparator<U> c); static <V> Comparator<V> naturalOrder(); static <V> Comparator<V> reverseOrder();
  static <V> Comparator<V> comparingInt(ToIntFunction<V> key); static <V> Comparator<V> comparingLong(ToLongFunction<V> key); static <V> Comparator<V> comparingDouble(ToDoubleFunction<V> key); static <V> Comparator<V> nullsFirst(Comparator<V> c); static <V> Comparator<V> nullsLast(Comparator<V> c);
}
interface Collection<E> extends Iterable<E> {
  int size(); boolean isEmpty(); boolean contains(Object o); boolean add(E e); boolean remove(Object o); void clear(); Object[] toArray(); <T> T[] toArray(T[] a);
  boolean containsAll(Collection<?> c); boolean addAll(Collection<E> c); boolean removeAll(Collection<?> c); boolean retainAll(Collection<?> c); default boolean removeIf(Predicate<E> p); default Stream<E> stream(); default Stream<E> parallelStream();
}
interface List<E> extends Collection<E> {
  E get(int i); E set(int i, E e); void add(int i, E e); E remove(int i); int indexOf(Object o); int lastIndexOf(Object o); List<E> subList(int a, int b); ListIterator<E> listIterator(); ListIterator<E> listIterator(int i);
  default E getFirst(); default E getLast(); default List<E> reversed(); default void sort(Comparator<E> c); default void replaceAll(UnaryOperator<E> f); static <T> List<T> of(T... all); static <T> List<T> copyOf(Collection<T> c);
}
interface Set<E> extends Collection<E> { static <T> Set<T> of(T... all); static <T> Set<T> copyOf(Collection<T> c); }
interface SortedSet<E> extends Set<E> { E first(); E last(); Comparator<E> comparator(); SortedSet<E> headSet(E e); SortedSet<E> tailSet(E e); SortedSet<E> subSet(E a, E b); }
interface NavigableSet<E> extends SortedSet<E> { E lower(E e); E floor(E e); E ceiling(E e); E higher(E e); E pollFirst(); E pollLast(); NavigableSet<E> descendingSet(); Iterator<E> descendingIterator(); NavigableSet<E> headSet(E e, boolean i); NavigableSet<E> tailSet(E e, boolean i); NavigableSet<E> subSet(E a, boolean i, E b, boolean j); }
interface Queue<E> extends Collection<E> { boolean offer(E e); E poll(); E peek(); E remove(); E element(); }
interface Deque<E> extends Queue<E> { void push(E e); E pop(); E getFirst(); E getLast(); E peekFirst(); E peekLast(); E pollFirst(); E pollLast(); E removeFirst(); E removeLast(); Iterator<E> descendingIterator(); }
interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); V setValue(V v); static <A, B> Comparator<Entry<A, B>> comparingByKey(); static <A, B> Comparator<Entry<A, B>> comparingByValue(); static <A, B> Comparator<Entry<A, B>> comparingByValue(Comparator<B> c); }
  int size(); boolean isEmpty(); boolean containsKey(Object k); boolean containsValue(Object v); V get(Object k); V put(K k, V v); V remove(Object k); void putAll(Map<K, V> m); void clear(); Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
  default V getOrDefault(Object k, V v); default V putIfAbsent(K k, V v); default V replace(K k, V v); default void forEach(BiConsumer<K, V> a); default void replaceAll(BiFunction<K, V, V> f);
  default V computeIfAbsent(K k, Function<K, V> f); default V computeIfPresent(K k, BiFunction<K, V, V> f); default V compute(K k, BiFunction<K, V, V> f); default V merge(K k, V v, BiFunction<V, V, V> f);
  static <A, B> Map<A, B> of(); static <A, B> Map<A, B> of(A k, B v, Object... more); static <A, B> Map<A, B> copyOf(Map<A, B> m); static <A, B> Entry<A, B> entry(A k, B v);
}
interface SortedMap<K, V> extends Map<K, V> { K firstKey(); K lastKey(); Comparator<K> comparator(); SortedMap<K, V> headMap(K k); SortedMap<K, V> tailMap(K k); SortedMap<K, V> subMap(K a, K b); }
interface NavigableMap<K, V> extends SortedMap<K, V> {
  Entry<K, V> firstEntry(); Entry<K, V> lastEntry(); Entry<K, V> lowerEntry(K k); Entry<K, V> floorEntry(K k); Entry<K, V> ceilingEntry(K k); Entry<K, V> higherEntry(K k); Entry<K, V> pollFirstEntry(); Entry<K, V> pollLastEntry(); K lowerKey(K k); K floorKey(K k); K ceilingKey(K k); K higherKey(K k);
  NavigableMap<K, V> descendingMap(); NavigableSet<K> navigableKeySet(); NavigableSet<K> descendingKeySet(); NavigableMap<K, V> headMap(K k, boolean i); NavigableMap<K, V> tailMap(K k, boolean i); NavigableMap<K, V> subMap(K a, boolean i, K b, boolean j);
}
class AbstractCollection<E> implements Collection<E> { boolean isEmpty(); boolean contains(Object o); boolean add(E e); boolean remove(Object o); void clear(); boolean containsAll(Collection<?> c); boolean addAll(Collection<E> c); boolean removeAll(Collection<?> c); boolean retainAll(Collection<?> c); }
class AbstractList<E> extends AbstractCollection<E> implements List<E> { Iterator<E> iterator(); } class AbstractSequentialList<E> extends AbstractList<E> {} class AbstractSet<E> extends AbstractCollection<E> implements Set<E> {} class AbstractQueue<E> extends AbstractCollection<E> implements Queue<E> {}
class AbstractMap<K, V> implements Map<K, V> {
  class SimpleEntry<K, V> implements Entry<K, V>, Serializable { SimpleEntry(K k, V v) {} } class SimpleImmutableEntry<K, V> implements Entry<K, V>, Serializable { SimpleImmutableEntry(K k, V v) {} }
  int size(); boolean isEmpty(); boolean containsKey(Object k); boolean containsValue(Object v); V get(Object k); V put(K k, V v); V remove(Object k); void putAll(Map<K, V> m); void clear(); Set<K> keySet(); Collection<V> values();
}
class ArrayList<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable { ArrayList(Collection<E> c) {} }
class LinkedList<E> extends AbstractSequentialList<E> implements Deque<E>, Cloneable, Serializable { LinkedList(Collection<E> c) {} }
class Vector<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable { E elementAt(int i); E firstElement(); E lastElement(); Enumeration<E> elements(); } class Stack<E> extends Vector<E> { E push(E e); E pop(); E peek(); }
class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E>, Cloneable, Serializable { ArrayDeque(Collection<E> c) {} } class PriorityQueue<E> extends AbstractQueue<E> implements Serializable { PriorityQueue(Comparator<E> c) {} PriorityQueue(int n, Comparator<E> c) {} }
class HashSet<E> extends AbstractSet<E> implements Cloneable, Serializable { HashSet(Collection<E> c) {} } class LinkedHashSet<E> extends HashSet<E> { LinkedHashSet(Collection<E> c) {} }
class TreeSet<E> extends AbstractSet<E> implements NavigableSet<E>, Cloneable, Serializable { TreeSet(Collection<E> c) {} TreeSet(Comparator<E> c) {} }
class EnumSet<E> extends AbstractSet<E> implements Cloneable, Serializable { static <T> EnumSet<T> of(T... all); static <T> EnumSet<T> allOf(Class<T> c); static <T> EnumSet<T> noneOf(Class<T> c); static <T> EnumSet<T> copyOf(Collection<T> c); }
class HashMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable { HashMap(Map<K, V> m) {} } class LinkedHashMap<K, V> extends HashMap<K, V> { LinkedHashMap(Map<K, V> m) {} }
class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V>, Cloneable, Serializable { TreeMap(Map<K, V> m) {} TreeMap(Comparator<K> c) {} }
class EnumMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {} class IdentityHashMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {} class WeakHashMap<K, V> extends AbstractMap<K, V> {}
class Dictionary<K, V> { Enumeration<K> keys(); Enumeration<V> elements(); } class Hashtable<K, V> extends Dictionary<K, V> implements Map<K, V>, Cloneable, Serializable {} class Properties extends Hashtable<Object, Object> { String getProperty(String k); String getProperty(String k, String v); }
class Calendar implements Cloneable, Comparable<Calendar>, Serializable { int get(int field); Date getTime(); long getTimeInMillis(); TimeZone getTimeZone(); static Calendar getInstance(Object... any); } class GregorianCalendar extends Calendar {}
class TimeZone implements Cloneable, Serializable { String getID(); static TimeZone getDefault(); static TimeZone getTimeZone(Object id); }
class Random implements Serializable { int nextInt(Object... any); long nextLong(Object... any); double nextDouble(Object... any); boolean nextBoolean(); }
final class Locale implements Cloneable, Serializable { static Locale ROOT, US, ENGLISH; static Locale getDefault(); } class Date implements Cloneable, Comparable<Date>, Serializable { long getTime(); } final class UUID implements Comparable<UUID>, Serializable { static UUID randomUUID(); static UUID fromString(String s); }
final class ServiceLoader<S> implements Iterable<S> { static <T> ServiceLoader<T> load(Class<T> c, Object... any); Optional<S> findFirst(); }
final class Optional<T> {
  static <V> Optional<V> of(V v); static <V> Optional<V> ofNullable(V v); static <V> Optional<V> empty(); T get(); T orElse(T v); T orElseGet(Supplier<T> s); T orElseThrow(Object... any); boolean isPresent(); boolean isEmpty(); Stream<T> stream();
  void ifPresent(Consumer<T> a); void ifPresentOrElse(Consumer<T> a, Runnable r); Optional<T> filter(Predicate<T> p); Optional<T> or(Supplier<Optional<T>> s); <U> Optional<U> map(Function<T, U> f); <U> Optional<U> flatMap(Function<T, Optional<U>> f);
}
final class Objects { static <T> T requireNonNull(T v, Object... any); static <T> T requireNonNullElse(T v, T other); static <T> T requireNonNullElseGet(T v, Supplier<T> s); static boolean equals(Object a, Object b); static int hash(Object... any); static int hashCode(Object o); static String toString(Object o, Object... any); static boolean isNull(Object o); static boolean nonNull(Object o); }
final class Arrays {
  static <T> List<T> asList(T... all); static <T> Stream<T> stream(T[] a, Object... any); static IntStream stream(int[] a, Object... any); static <A> A copyOf(A a, int n); static <A> A copyOfRange(A a, int from, int to); static <T> void sort(T[] a, Comparator<T> c);
  static String toString(Object a); static boolean equals(Object a, Object b); static int hashCode(Object a);
}
final class Collections {
  static <T> List<T> emptyList(); static <T> Set<T> emptySet(); static <K, V> Map<K, V> emptyMap(); static <T> Iterator<T> emptyIterator(); static <T> List<T> singletonList(T v); static <T> Set<T> singleton(T v); static <K, V> Map<K, V> singletonMap(K k, V v); static <T> List<T> nCopies(int n, T v);
  static <T> Collection<T> unmodifiableCollection(Collection<T> c); static <T> List<T> unmodifiableList(List<T> c); static <T> Set<T> unmodifiableSet(Set<T> c); static <K, V> Map<K, V> unmodifiableMap(Map<K, V> m); static <T> SortedSet<T> unmodifiableSortedSet(SortedSet<T> c); static <K, V> SortedMap<K, V> unmodifiableSortedMap(SortedMap<K, V> m);
  static <T> List<T> synchronizedList(List<T> c); static <T> Set<T> synchronizedSet(Set<T> c); static <K, V> Map<K, V> synchronizedMap(Map<K, V> m); static <T> Set<T> newSetFromMap(Map<T, Boolean> m); static <T> ArrayList<T> list(Enumeration<T> e);
  static <T> void sort(List<T> l, Comparator<T> c); static <T> T min(Collection<T> l); static <T> T max(Collection<T> l); static <T> T min(Collection<T> l, Comparator<T> c); static <T> T max(Collection<T> l, Comparator<T> c); static <T> Comparator<T> reverseOrder(Object... any);
}

package java.util.stream;
interface Collector<T, A, R> { Supplier<A> supplier(); BiConsumer<A, T> accumulator(); BinaryOperator<A> combiner(); Function<A, R> finisher(); static <V, B, S> Collector<V, B, S> of(Supplier<B> s, BiConsumer<B, V> a, BinaryOperator<B> c, Function<B, S> f, Characteristics... all); static <V, S> Collector<V, S, S> of(Supplier<S> s, BiConsumer<S, V> a, BinaryOperator<S> c, Characteristics... all); enum Characteristics { CONCURRENT, UNORDERED, IDENTITY_FINISH } }
// Collectors whose result is made of the stream's own elements.
interface $ToList<T> extends Collector<T, Object, List<T>> {} interface $ToSet<T> extends Collector<T, Object, Set<T>> {} interface $Groups<T, K> extends Collector<T, Object, Map<K, List<T>>> {}
final class Collectors {
  static <T> $ToList<T> toList(); static <T> $ToList<T> toUnmodifiableList(); static <T> $ToSet<T> toSet(); static <T> $ToSet<T> toUnmodifiableSet(); static <T, C> Collector<T, ?, C> toCollection(Supplier<C> s); static Collector<CharSequence, ?, String> joining(Object... any); static <T> Collector<T, ?, Long> counting();
  static <T, K, U> Collector<T, ?, Map<K, U>> toMap(Function<T, K> k, Function<T, U> v); static <T, K, U> Collector<T, ?, Map<K, U>> toMap(Function<T, K> k, Function<T, U> v, BinaryOperator<U> m, Object... any); static <T, K, U> Collector<T, ?, Map<K, U>> toUnmodifiableMap(Function<T, K> k, Function<T, U> v, Object... any);
  static <T, K> $Groups<T, K> groupingBy(Function<T, K> k); static <T, K, D> Collector<T, ?, Map<K, D>> groupingBy(Function<T, K> k, Collector<T, ?, D> c); static <T, K, D, M> Collector<T, ?, M> groupingBy(Function<T, K> k, Supplier<M> m, Collector<T, ?, D> c); static <T> $Groups<T, Boolean> partitioningBy(Predicate<T> p);
  static <T, U, R> Collector<T, ?, R> mapping(Function<T, U> f, Collector<U, ?, R> c); static <T, R, S> Collector<T, ?, S> collectingAndThen(Collector<T, ?, R> c, Function<R, S> f);
  static <T> Collector<T, ?, Integer> summingInt(ToIntFunction<T> f); static <T> Collector<T, ?, Long> summingLong(ToLongFunction<T> f); static <T> Collector<T, ?, Double> summingDouble(ToDoubleFunction<T> f);
}
interface BaseStream<T, S> extends AutoCloseable { Iterator<T> iterator(); Spliterator<T> spliterator(); S parallel(); S sequential(); S onClose(Runnable r); }
interface Stream<T> extends BaseStream<T, Stream<T>> {
  static <V> Stream<V> of(V... all); static <V> Stream<V> ofNullable(V v); static <V> Stream<V> empty(); static <V> Stream<V> concat(Stream<V> a, Stream<V> b); static <V> Stream<V> generate(Supplier<V> s); static <V> Stream<V> iterate(V v, UnaryOperator<V> f); static <V> Stream<V> iterate(V v, Predicate<V> p, UnaryOperator<V> f);
  Stream<T> filter(Predicate<T> p); Stream<T> takeWhile(Predicate<T> p); Stream<T> dropWhile(Predicate<T> p); Stream<T> peek(Consumer<T> a); Stream<T> distinct(); Stream<T> sorted(); Stream<T> sorted(Comparator<T> c); Stream<T> limit(long n); Stream<T> skip(long n);
  <R> Stream<R> map(Function<T, R> f); <R> Stream<R> flatMap(Function<T, Stream<R>> f); IntStream mapToInt(ToIntFunction<T> f); LongStream mapToLong(ToLongFunction<T> f); DoubleStream mapToDouble(ToDoubleFunction<T> f);
  void forEach(Consumer<T> a); void forEachOrdered(Consumer<T> a); boolean anyMatch(Predicate<T> p); boolean allMatch(Predicate<T> p); boolean noneMatch(Predicate<T> p); long count(); List<T> toList(); Object[] toArray(); <A> A toArray(IntFunction<A> f);
  Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(Comparator<T> c); Optional<T> max(Comparator<T> c); Optional<T> reduce(BinaryOperator<T> f); T reduce(T v, BinaryOperator<T> f); <U> U reduce(U v, BiFunction<U, T, U> f, BinaryOperator<U> c);
  <R> R collect(Collector<T, ?, R> c); List<T> collect($ToList<T> c); Set<T> collect($ToSet<T> c); <K> Map<K, List<T>> collect($Groups<T, K> c); <R> R collect(Supplier<R> s, BiConsumer<R, T> a, BiConsumer<R, R> c);
}
interface IntStream extends BaseStream<Integer, IntStream> { static IntStream range(int a, int b); static IntStream rangeClosed(int a, int b); static IntStream of(int... all); IntStream filter(IntPredicate p); IntStream map(IntUnaryOperator f); <U> Stream<U> mapToObj(IntFunction<U> f); void forEach(IntConsumer a); Stream<Integer> boxed(); <R> R collect(Supplier<R> s, ObjIntConsumer<R> a, BiConsumer<R, R> c); int sum(); int[] toArray(); }
interface LongStream extends BaseStream<Long, LongStream> { static LongStream range(long a, long b); <U> Stream<U> mapToObj(LongFunction<U> f); Stream<Long> boxed(); <R> R collect(Supplier<R> s, ObjLongConsumer<R> a, BiConsumer<R, R> c); long sum(); long[] toArray(); }
interface DoubleStream extends BaseStream<Double, DoubleStream> { <U> Stream<U> mapToObj(DoubleFunction<U> f); Stream<Double> boxed(); <R> R collect(Supplier<R> s, ObjDoubleConsumer<R> a, BiConsumer<R, R> c); double sum(); double[] toArray(); }
final class StreamSupport { static <T> Stream<T> stream(Spliterator<T> s, boolean parallel); }

package java.util.concurrent;
interface Callable<V> { V call(); } interface Executor { void execute(Runnable r); } interface ThreadFactory { Thread newThread(Runnable r); } class ExecutionException extends Exception {} class TimeoutException extends Exception {}
final class TimeUnit extends Enum<TimeUnit> { static TimeUnit NANOSECONDS, MICROSECONDS, MILLISECONDS, SECONDS, MINUTES, HOURS, DAYS; long toNanos(long n); long toMillis(long n); long toSeconds(long n); long convert(Object... any); }
interface Future<V> { V get(); V get(long n, TimeUnit u); boolean cancel(boolean b); boolean isDone(); boolean isCancelled(); } interface RunnableFuture<V> extends Runnable, Future<V> {} class FutureTask<V> implements RunnableFuture<V> { FutureTask(Callable<V> c) {} void run(); V get(); boolean cancel(boolean b); boolean isDone(); }
interface ExecutorService extends Executor, AutoCloseable { <T> Future<T> submit(Callable<T> c); Future<?> submit(Runnable r); <T> Future<T> submit(Runnable r, T v); <T> List<Future<T>> invokeAll(Collection<Callable<T>> all); void shutdown(); }
interface ScheduledExecutorService extends ExecutorService {}
class AbstractExecutorService implements ExecutorService { <T> Future<T> submit(Callable<T> c); Future<?> submit(Runnable r); <T> Future<T> submit(Runnable r, T v); <T> List<Future<T>> invokeAll(Collection<Callable<T>> all); }
class ThreadPoolExecutor extends AbstractExecutorService { void execute(Runnable r); void shutdown(); } class ScheduledThreadPoolExecutor extends ThreadPoolExecutor implements ScheduledExecutorService {}
final class Executors { static ExecutorService newFixedThreadPool(Object... any); static ExecutorService newCachedThreadPool(Object... any); static ExecutorService newSingleThreadExecutor(Object... any); static ScheduledExecutorService newScheduledThreadPool(Object... any); static <T> Callable<T> callable(Runnable r, T v); }
interface CompletionStage<T> {
  <U> CompletableFuture<U> thenApply(Function<T, U> f); <U> CompletableFuture<U> thenApplyAsync(Function<T, U> f, Object... any); <U> CompletableFuture<U> thenCompose(Function<T, CompletionStage<U>> f); <U> CompletableFuture<U> thenComposeAsync(Function<T, CompletionStage<U>> f, Object... any);
  CompletableFuture<Void> thenAccept(Consumer<T> a); CompletableFuture<Void> thenAcceptAsync(Consumer<T> a, Object... any); <U, V> CompletableFuture<V> thenCombine(CompletionStage<U> s, BiFunction<T, U, V> f); <U> CompletableFuture<U> handle(BiFunction<T, Throwable, U> f);
  CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> a); CompletableFuture<T> exceptionally(Function<Throwable, T> f); CompletableFuture<T> toCompletableFuture();
}
class CompletableFuture<T> implements Future<T>, CompletionStage<T> { T join(); T getNow(T v); boolean complete(T v); static <U> CompletableFuture<U> completedFuture(U v); static <U> CompletableFuture<U> supplyAsync(Supplier<U> s, Object... any); }
interface BlockingQueue<E> extends Queue<E> { E take(); E poll(long n, TimeUnit u); void put(E e); } interface BlockingDeque<E> extends BlockingQueue<E>, Deque<E> { E takeFirst(); E takeLast(); }
class LinkedBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {} class ArrayBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {} class PriorityBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {} class LinkedBlockingDeque<E> extends AbstractQueue<E> implements BlockingDeque<E>, Serializable {}
class ConcurrentLinkedQueue<E> extends AbstractQueue<E> implements Serializable {} class ConcurrentLinkedDeque<E> extends AbstractCollection<E> implements Deque<E>, Serializable {}
class CopyOnWriteArrayList<E> implements List<E>, RandomAccess, Cloneable, Serializable {} class CopyOnWriteArraySet<E> extends AbstractSet<E> implements Serializable {} class ConcurrentSkipListSet<E> extends AbstractSet<E> implements NavigableSet<E>, Cloneable, Serializable {}
interface ConcurrentMap<K, V> extends Map<K, V> {} class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V>, Serializable { static <T> Set<T> newKeySet(); }
interface ConcurrentNavigableMap<K, V> extends ConcurrentMap<K, V>, NavigableMap<K, V> {} class ConcurrentSkipListMap<K, V> extends AbstractMap<K, V> implements ConcurrentNavigableMap<K, V>, Cloneable, Serializable {}

package java.util.concurrent.atomic;
class AtomicBoolean implements Serializable { boolean get(); void set(boolean v); boolean getAndSet(boolean v); boolean compareAndSet(boolean a, boolean b); }
class AtomicInteger extends Number { int get(); void set(int v); int incrementAndGet(); int decrementAndGet(); int getAndIncrement(); int addAndGet(int n); boolean compareAndSet(int a, int b); }
class AtomicLong extends Number { long get(); void set(long v); long incrementAndGet(); long decrementAndGet(); long getAndIncrement(); long addAndGet(long n); boolean compareAndSet(long a, long b); }
class AtomicReference<V> implements Serializable { AtomicReference(V v) {} V get(); void set(V v); void lazySet(V v); V getAndSet(V v); boolean compareAndSet(V a, V b); V updateAndGet(UnaryOperator<V> f); V getAndUpdate(UnaryOperator<V> f); }
class AtomicReferenceArray<E> implements Serializable { E get(int i); E getAndSet(int i, E e); int length(); }
