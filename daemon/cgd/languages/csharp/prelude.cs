// The part of .NET that decides where calls lead: each type with its ancestors, and the members whose
// results matter. `params object[] any` stands for overloads that all give the same result. Simple
// names are unique across this file.

class Object { string ToString(); bool Equals(params object[] any); int GetHashCode(); Type GetType(); object MemberwiseClone(); static bool ReferenceEquals(object a, object b); }
struct Void {}
struct Boolean : IComparable<bool>, IEquatable<bool> {}
struct Char : IComparable<char>, IEquatable<char> {}
struct SByte : IComparable<SByte>, IEquatable<SByte>, IFormattable { static sbyte MinValue, MaxValue; static sbyte Parse(params object[] any); }
struct Byte : IComparable<Byte>, IEquatable<Byte>, IFormattable { static byte MinValue, MaxValue; static byte Parse(params object[] any); }
struct Int16 : IComparable<Int16>, IEquatable<Int16>, IFormattable { static short MinValue, MaxValue; static short Parse(params object[] any); }
struct UInt16 : IComparable<UInt16>, IEquatable<UInt16>, IFormattable { static ushort MinValue, MaxValue; static ushort Parse(params object[] any); }
struct Int32 : IComparable<Int32>, IEquatable<Int32>, IFormattable { static int MinValue, MaxValue; static int Parse(params object[] any); }
struct UInt32 : IComparable<UInt32>, IEquatable<UInt32>, IFormattable { static uint MinValue, MaxValue; static uint Parse(params object[] any); }
struct Int64 : IComparable<Int64>, IEquatable<Int64>, IFormattable { static long MinValue, MaxValue; static long Parse(params object[] any); }
struct UInt64 : IComparable<UInt64>, IEquatable<UInt64>, IFormattable { static ulong MinValue, MaxValue; static ulong Parse(params object[] any); }
struct Single : IComparable<Single>, IEquatable<Single>, IFormattable { static float MinValue, MaxValue; static float Parse(params object[] any); }
struct Double : IComparable<Double>, IEquatable<Double>, IFormattable { static double MinValue, MaxValue; static double Parse(params object[] any); }
struct Decimal : IComparable<Decimal>, IEquatable<Decimal>, IFormattable { static decimal MinValue, MaxValue; static decimal Parse(params object[] any); }
class Enum : IFormattable { bool HasFlag(Enum flag); static T Parse<T>(params object[] any); static T[] GetValues<T>(); }
struct DateTime : IComparable<DateTime>, IEquatable<DateTime>, IFormattable { static DateTime Now, UtcNow, Today, MinValue, MaxValue; DateTime Date; }
struct DateTimeOffset : IComparable<DateTimeOffset>, IEquatable<DateTimeOffset>, IFormattable { static DateTimeOffset Now, UtcNow; }
struct TimeSpan : IComparable<TimeSpan>, IEquatable<TimeSpan>, IFormattable { static TimeSpan Zero; static TimeSpan FromSeconds(double n); static TimeSpan FromMilliseconds(double n); static TimeSpan FromMinutes(double n); }
struct Guid : IComparable<Guid>, IEquatable<Guid>, IFormattable { static Guid Empty; static Guid NewGuid(); }
struct CancellationToken { static CancellationToken None; }
class Delegate {}
sealed class Type { string Name, FullName, Namespace; Type BaseType; }
class Exception { string Message, StackTrace; Exception InnerException; }
interface IDisposable {}
interface IFormattable {}
interface IFormatProvider {}
class CultureInfo : IFormatProvider { static CultureInfo CurrentCulture, CurrentUICulture, InvariantCulture; static CultureInfo GetCultureInfo(object name); }
interface IComparable<T> {}
interface IEquatable<T> {}
sealed class String : IEnumerable<char>, IComparable<string>, IEquatable<string> {
  int Length; static string Empty; char this[int i] { get; } string[] Split(params object[] any); char[] ToCharArray(); int IndexOf(params object[] any); int LastIndexOf(params object[] any);
  string Substring(params object[] any); string Trim(params object[] any); string TrimStart(params object[] any); string TrimEnd(params object[] any); string Replace(params object[] any);
  string ToLower(params object[] any); string ToUpper(params object[] any); string ToLowerInvariant(); string ToUpperInvariant(); string PadLeft(params object[] any); string PadRight(params object[] any);
  string Insert(int i, string s); string Remove(int i, int n = 0); static string Format(params object[] any); static string Join(params object[] any); static string Concat(params object[] any);
  bool Contains(params object[] any); bool StartsWith(params object[] any); bool EndsWith(params object[] any); static bool IsNullOrEmpty(string s); static bool IsNullOrWhiteSpace(string s);
}
sealed class StringBuilder { int Length; StringBuilder Append(object value, int a = 0, int b = 0); StringBuilder AppendLine(string s = null); }
static class Math { static T Min<T>(T a, T b); static T Max<T>(T a, T b); static T Abs<T>(T a); static T Clamp<T>(T a, T b, T c); static T Round<T>(T a, params object[] any); static T Floor<T>(T a); static T Ceiling<T>(T a); }
static class Activator { static T CreateInstance<T>(); }
sealed class Lazy<T> { Lazy(Func<T> f, params object[] any); T Value; }
struct Nullable<T> { T Value; bool HasValue; T GetValueOrDefault(T other = default); }
sealed class Tuple<A, B> { A Item1, __item0; B Item2, __item1; }
interface IOptions<T> { T Value; }
interface IServiceProvider { T GetService<T>(); T GetRequiredService<T>(); }

delegate void Action(); delegate R Func<R>();
delegate void Action<A>(A a); delegate R Func<A, R>(A a);
delegate void Action<A, B>(A a, B b); delegate R Func<A, B, R>(A a, B b);
delegate void Action<A, B, C>(A a, B b, C c); delegate R Func<A, B, C, R>(A a, B b, C c);
delegate void Action<A, B, C, D>(A a, B b, C c, D d); delegate R Func<A, B, C, D, R>(A a, B b, C c, D d);
delegate void Action<A, B, C, D, E>(A a, B b, C c, D d, E e); delegate R Func<A, B, C, D, E, R>(A a, B b, C c, D d, E e);
delegate bool Predicate<T>(T a); delegate int Comparison<T>(T a, T b);
delegate void EventHandler(object sender, EventArgs e); delegate void EventHandler<T>(object sender, T e);
sealed class Expression<T> { T Compile(); }

class Task { static Task CompletedTask; static Task<T> FromResult<T>(T value); static Task<T[]> WhenAll<T>(IEnumerable<Task<T>> tasks); Task ConfigureAwait(bool b); }
class Task<T> : Task { T __awaited, Result; Task<T> ConfigureAwait(bool b); Task<T> WaitAsync(params object[] any); TaskAwaiter<T> GetAwaiter(); }
struct ValueTask { ValueTask ConfigureAwait(bool b); }
struct ValueTask<T> { T __awaited, Result; ValueTask<T> ConfigureAwait(bool b); Task<T> AsTask(); TaskAwaiter<T> GetAwaiter(); }
struct TaskAwaiter<T> { T GetResult(); }
sealed class TaskCompletionSource<T> { Task<T> Task; }

interface IEnumerable {}
interface IEnumerator<T> : IDisposable { T Current; }
interface IEnumerable<T> : IEnumerable { T __element; IEnumerator<T> GetEnumerator(); }
interface IAsyncEnumerable<T> { T __element; IAsyncEnumerable<T> ConfigureAwait(bool b); IAsyncEnumerable<T> WithCancellation(object token); }
interface IQueryable<T> : IEnumerable<T> {}
interface IOrderedEnumerable<T> : IEnumerable<T> {}
interface IGrouping<K, T> : IEnumerable<T> { K Key; }
interface IReadOnlyCollection<T> : IEnumerable<T> { int Count; }
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int i] { get; } }
interface ICollection<T> : IEnumerable<T> { int Count; void Add(T item); bool Remove(T item); bool Contains(T item); void Clear(); }
interface IList<T> : ICollection<T> { T this[int i] { get; } int IndexOf(T item); void Insert(int i, T item); }
interface ISet<T> : ICollection<T> {}
sealed class __Array<T> : IList<T>, IReadOnlyList<T> { int Length; T this[params object[] any] { get; } }
static class Array { static T[] Empty<T>(); }
struct Span<T> { T __element; int Length; T this[int i] { get; } Span<T> Slice(params object[] any); static implicit operator Span<T>(T[] items); }
struct ReadOnlySpan<T> {
  T __element; int Length; T this[int i] { get; } ReadOnlySpan<T> Slice(params object[] any);
  static implicit operator ReadOnlySpan<T>(T[] items); static implicit operator ReadOnlySpan<T>(Span<T> items); static implicit operator ReadOnlySpan<char>(string text);
}
class List<T> : IList<T>, IReadOnlyList<T> {
  void AddRange(IEnumerable<T> items); void ForEach(Action<T> f); T Find(Predicate<T> f); List<T> FindAll(Predicate<T> f); int FindIndex(Predicate<T> f);
  bool Exists(Predicate<T> f); int RemoveAll(Predicate<T> f); void Sort(Comparison<T> f = null); List<T> GetRange(int i, int n); void Reverse(); IReadOnlyList<T> AsReadOnly();
}
class Collection<T> : IList<T>, IReadOnlyList<T> {}
class ObservableCollection<T> : Collection<T> {}
class ReadOnlyCollection<T> : IList<T>, IReadOnlyList<T> {}
struct ImmutableArray<T> : IList<T>, IReadOnlyList<T> {}
sealed class ImmutableList<T> : IList<T>, IReadOnlyList<T> {}
class HashSet<T> : ISet<T>, IReadOnlyCollection<T> {}
class SortedSet<T> : ISet<T>, IReadOnlyCollection<T> {}
class Queue<T> : IReadOnlyCollection<T> { void Enqueue(T item); T Dequeue(); T Peek(); bool TryDequeue(out T item); bool TryPeek(out T item); }
class ConcurrentQueue<T> : IReadOnlyCollection<T> { void Enqueue(T item); bool TryDequeue(out T item); bool TryPeek(out T item); }
class Stack<T> : IReadOnlyCollection<T> { void Push(T item); T Pop(); T Peek(); bool TryPop(out T item); bool TryPeek(out T item); }
struct KeyValuePair<K, V> { K Key, __item0; V Value, __item1; }
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> { V this[K key] { get; } IEnumerable<K> Keys; IEnumerable<V> Values; bool ContainsKey(K key); bool TryGetValue(K key, out V value); V GetValueOrDefault(params object[] any); }
interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>> { V this[K key] { get; } ICollection<K> Keys; ICollection<V> Values; bool ContainsKey(K key); bool TryGetValue(K key, out V value); void Add(K key, V value); }
class Dictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {}
class SortedDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { V GetOrAdd(K key, Func<K, V> f); bool TryRemove(K key, out V value); }
class DbSet<T> : IQueryable<T> { T Find(params object[] any); ValueTask<T> FindAsync(params object[] any); }

static class Enumerable {
  static IEnumerable<int> Range(int start, int count); static IEnumerable<T> Empty<T>(); static IEnumerable<T> Repeat<T>(T item, int count);
  static IEnumerable<R> Cast<R>(this IEnumerable s); static IEnumerable<R> OfType<R>(this IEnumerable s);
  static IEnumerable<T> Where<T>(this IEnumerable<T> s, Func<T, bool> f);
  static IEnumerable<T> TakeWhile<T>(this IEnumerable<T> s, Func<T, bool> f);
  static IEnumerable<T> SkipWhile<T>(this IEnumerable<T> s, Func<T, bool> f);
  static IEnumerable<T> Where<T>(this IEnumerable<T> s, Func<T, int, bool> f);
  static IEnumerable<T> Take<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> Skip<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> TakeLast<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> SkipLast<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> Distinct<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> Reverse<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> Concat<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> Append<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> Prepend<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> Union<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> Except<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> Intersect<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> DefaultIfEmpty<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> AsEnumerable<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> AsQueryable<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> Order<T>(this IEnumerable<T> s, params object[] any);
  static IEnumerable<T> OrderBy<T, K>(this IEnumerable<T> s, Func<T, K> f, object comparer = null);
  static IEnumerable<T> OrderByDescending<T, K>(this IEnumerable<T> s, Func<T, K> f, object comparer = null);
  static IEnumerable<T> ThenBy<T, K>(this IEnumerable<T> s, Func<T, K> f, object comparer = null);
  static IEnumerable<T> ThenByDescending<T, K>(this IEnumerable<T> s, Func<T, K> f, object comparer = null);
  static IEnumerable<T> DistinctBy<T, K>(this IEnumerable<T> s, Func<T, K> f, object comparer = null);
  static T First<T>(this IEnumerable<T> s, Func<T, bool> f = null);
  static T FirstOrDefault<T>(this IEnumerable<T> s, Func<T, bool> f = null);
  static T Last<T>(this IEnumerable<T> s, Func<T, bool> f = null);
  static T LastOrDefault<T>(this IEnumerable<T> s, Func<T, bool> f = null);
  static T Single<T>(this IEnumerable<T> s, Func<T, bool> f = null);
  static T SingleOrDefault<T>(this IEnumerable<T> s, Func<T, bool> f = null);
  static T ElementAt<T>(this IEnumerable<T> s, int i);
  static T ElementAtOrDefault<T>(this IEnumerable<T> s, int i);
  static T Min<T>(this IEnumerable<T> s);
  static T Max<T>(this IEnumerable<T> s);
  static T Sum<T>(this IEnumerable<T> s);
  static R Min<T, R>(this IEnumerable<T> s, Func<T, R> f);
  static R Max<T, R>(this IEnumerable<T> s, Func<T, R> f);
  static R Sum<T, R>(this IEnumerable<T> s, Func<T, R> f);
  static R Average<T, R>(this IEnumerable<T> s, Func<T, R> f);
  static T MinBy<T, K>(this IEnumerable<T> s, Func<T, K> f);
  static T MaxBy<T, K>(this IEnumerable<T> s, Func<T, K> f);
  static bool Any<T>(this IEnumerable<T> s, Func<T, bool> f = null);
  static bool All<T>(this IEnumerable<T> s, Func<T, bool> f = null);
  static bool Contains<T>(this IEnumerable<T> s, params object[] any);
  static bool SequenceEqual<T>(this IEnumerable<T> s, params object[] any);
  static int Count<T>(this IEnumerable<T> s, Func<T, bool> f = null);
  static IEnumerable<R> Select<T, R>(this IEnumerable<T> s, Func<T, R> f);
  static IEnumerable<R> Select<T, R>(this IEnumerable<T> s, Func<T, int, R> f);
  static IEnumerable<R> SelectMany<T, R>(this IEnumerable<T> s, Func<T, IEnumerable<R>> f);
  static IEnumerable<IGrouping<K, T>> GroupBy<T, K>(this IEnumerable<T> s, Func<T, K> f);
  static Dictionary<K, T> ToDictionary<T, K>(this IEnumerable<T> s, Func<T, K> f);
  static Dictionary<K, V> ToDictionary<T, K, V>(this IEnumerable<T> s, Func<T, K> f, Func<T, V> g, object comparer = null);
  static R Aggregate<T, R>(this IEnumerable<T> s, R seed, Func<R, T, R> f);
  static IEnumerable<R> Zip<T, U, R>(this IEnumerable<T> s, IEnumerable<U> other, Func<T, U, R> f);
  static IEnumerable<(T First, U Second)> Zip<T, U>(this IEnumerable<T> s, IEnumerable<U> other);
  static List<T> ToList<T>(this IEnumerable<T> s);
  static T[] ToArray<T>(this IEnumerable<T> s);
  static HashSet<T> ToHashSet<T>(this IEnumerable<T> s, params object[] any);
  static Task<List<T>> ToListAsync<T>(this IEnumerable<T> s, object token = null);
  static Task<T> FirstAsync<T>(this IEnumerable<T> s, Func<T, bool> f = null, object token = null);
  static Task<T> FirstOrDefaultAsync<T>(this IEnumerable<T> s, Func<T, bool> f = null, object token = null);
  static Task<T> SingleAsync<T>(this IEnumerable<T> s, Func<T, bool> f = null, object token = null);
  static Task<T> SingleOrDefaultAsync<T>(this IEnumerable<T> s, Func<T, bool> f = null, object token = null);
}
