// What the standard library's types hold and return. Nothing here is compiled.
//
// Every type is written as a trait, so that it can list its members and what it dereferences to.
// References and most parameters are left out, and an associated type is a type parameter. A member
// is listed if its result matters, or if it must win over a namesake in one of the project's traits.

trait Everything {
    fn clone(self) -> Self;
    fn to_owned(self) -> Self;
    fn borrow(self) -> Self;
    fn borrow_mut(self) -> Self;
    fn default() -> Self;
    fn to_string(self) -> String;
    fn into(self);
    fn try_into(self);
    fn eq(self);
    fn ne(self);
    fn cmp(self);
    fn partial_cmp(self);
    fn lt(self);
    fn le(self);
    fn gt(self);
    fn ge(self);
    fn hash(self);
    fn fmt(self);
    fn clone_from(self);
    fn min(self) -> Self;
    fn max(self) -> Self;
    fn from() -> Self;
    fn try_from() -> Result<Self>;
}

trait Clone {
    fn clone(self) -> Self;
}

trait Default {
    fn default() -> Self;
}

trait Deref<Target> {
    fn deref(self) -> Target;
    fn deref_mut(self) -> Target;
}

trait Future<Output> {}

trait IntoIterator<Item> {
    fn into_iter(self) -> Iterator<Item>;
}

trait Iterator<Item>: IntoIterator<Item> {
    fn next(self) -> Option<Item>;
    fn next_back(self) -> Option<Item>;
    fn last(self) -> Option<Item>;
    fn nth(self) -> Option<Item>;
    fn max(self) -> Option<Item>;
    fn min(self) -> Option<Item>;
    fn by_ref(self) -> Self;
    fn into_iter(self) -> Self;
    fn rev(self) -> Iterator<Item>;
    fn skip(self) -> Iterator<Item>;
    fn take(self) -> Iterator<Item>;
    fn step_by(self) -> Iterator<Item>;
    fn chain(self) -> Iterator<Item>;
    fn cloned(self) -> Iterator<Item>;
    fn copied(self) -> Iterator<Item>;
    fn fuse(self) -> Iterator<Item>;
    fn cycle(self) -> Iterator<Item>;
    fn peekable(self) -> Peekable<Item>;
    fn filter(self, f: fn(Item)) -> Iterator<Item>;
    fn skip_while(self, f: fn(Item)) -> Iterator<Item>;
    fn take_while(self, f: fn(Item)) -> Iterator<Item>;
    fn inspect(self, f: fn(Item)) -> Iterator<Item>;
    fn map<B>(self, f: fn(Item) -> B) -> Iterator<B>;
    fn filter_map<B>(self, f: fn(Item) -> IntoIterator<B>) -> Iterator<B>;
    fn map_while<B>(self, f: fn(Item) -> IntoIterator<B>) -> Iterator<B>;
    fn flat_map<B>(self, f: fn(Item) -> IntoIterator<B>) -> Iterator<B>;
    fn find_map<B>(self, f: fn(Item) -> Option<B>) -> Option<B>;
    fn find(self, f: fn(Item)) -> Option<Item>;
    fn rfind(self, f: fn(Item)) -> Option<Item>;
    fn max_by_key(self, f: fn(Item)) -> Option<Item>;
    fn min_by_key(self, f: fn(Item)) -> Option<Item>;
    fn max_by(self, f: fn(Item, Item)) -> Option<Item>;
    fn min_by(self, f: fn(Item, Item)) -> Option<Item>;
    fn reduce(self, f: fn(Item, Item)) -> Option<Item>;
    fn any(self, f: fn(Item));
    fn all(self, f: fn(Item));
    fn for_each(self, f: fn(Item));
    fn try_for_each(self, f: fn(Item));
    fn position(self, f: fn(Item));
    fn rposition(self, f: fn(Item));
    fn partition(self, f: fn(Item));
    fn fold<B>(self, first: B, f: fn(B, Item)) -> B;
    fn try_fold<B, R>(self, first: B, f: fn(B, Item) -> R) -> R;
    fn enumerate(self) -> Iterator<(usize, Item)>;
    fn zip<B>(self, other: IntoIterator<B>) -> Iterator<(Item, B)>;
    fn collect(self) -> Collected<Item>;
    fn count(self);
    fn sum(self);
    fn product(self);
    fn size_hint(self);
    fn flatten(self);
    fn unzip(self);
    fn scan(self);
}

trait DoubleEndedIterator<Item>: Iterator<Item> {}

trait ExactSizeIterator<Item>: Iterator<Item> {
    fn len(self) -> usize;
}

trait Peekable<T>: Iterator<T> {
    fn peek(self) -> Option<T>;
    fn peek_mut(self) -> Option<T>;
    fn next_if(self, f: fn(T)) -> Option<T>;
}

trait Range<T>: Iterator<T> {}
trait RangeInclusive<T>: Iterator<T> {}
trait RangeFrom<T>: Iterator<T> {}
trait RangeTo<T> {}
trait RangeToInclusive<T> {}
trait RangeFull {}

trait Collected<T> {}

trait Option<T>: IntoIterator<T> {
    fn unwrap(self) -> T;
    fn expect(self) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_unchecked(self) -> T;
    fn get_or_insert(self) -> T;
    fn insert(self) -> T;
    fn get_or_insert_with(self) -> T;
    fn unwrap_or_else(self) -> T;
    fn unwrap_or(self, other: T) -> T;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn as_deref(self) -> Self;
    fn as_deref_mut(self) -> Self;
    fn take(self) -> Self;
    fn replace(self) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn clone(self) -> Self;
    fn or(self) -> Self;
    fn or_else(self) -> Self;
    fn xor(self) -> Self;
    fn filter(self, f: fn(T)) -> Self;
    fn inspect(self, f: fn(T)) -> Self;
    fn take_if(self, f: fn(T)) -> Self;
    fn map<U>(self, f: fn(T) -> U) -> Option<U>;
    fn and_then<U>(self, f: fn(T) -> Option<U>) -> Option<U>;
    fn map_or<U>(self, other: U, f: fn(T) -> U) -> U;
    fn map_or_else<U>(self, other: fn(), f: fn(T) -> U) -> U;
    fn ok_or<E>(self, error: E) -> Result<T, E>;
    fn ok_or_else<E>(self, f: fn() -> E) -> Result<T, E>;
    fn iter(self) -> Iterator<T>;
    fn iter_mut(self) -> Iterator<T>;
    fn flatten(self) -> T;
    fn zip<U>(self, other: Option<U>) -> Option<(T, U)>;
    fn is_some_and(self, f: fn(T)) -> bool;
    fn is_none_or(self, f: fn(T)) -> bool;
    fn is_some(self) -> bool;
    fn is_none(self) -> bool;
}

trait Result<T, E>: IntoIterator<T> {
    fn unwrap(self) -> T;
    fn expect(self) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_unchecked(self) -> T;
    fn unwrap_or(self, other: T) -> T;
    fn unwrap_or_else(self, f: fn(E)) -> T;
    fn unwrap_err(self) -> E;
    fn expect_err(self) -> E;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn as_deref(self) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn clone(self) -> Self;
    fn ok(self) -> Option<T>;
    fn err(self) -> Option<E>;
    fn map<U>(self, f: fn(T) -> U) -> Result<U, E>;
    fn map_err<F>(self, f: fn(E) -> F) -> Result<T, F>;
    fn and_then<U>(self, f: fn(T) -> Result<U, E>) -> Result<U, E>;
    fn or_else(self, f: fn(E)) -> Result<T>;
    fn inspect_err(self, f: fn(E)) -> Self;
    fn map_or<U>(self, other: U, f: fn(T) -> U) -> U;
    fn is_ok_and(self, f: fn(T)) -> bool;
    fn is_ok(self) -> bool;
    fn is_err(self) -> bool;
}

fn Some<T>(value: T) -> Option<T>;
const None: Option;
fn Ok<T, E>(value: T) -> Result<T, E>;
fn Err<T, E>(error: E) -> Result<T, E>;
enum Poll<T> { Ready(T), Pending }
fn replace<T>(place: T) -> T;
fn once<T>(value: T) -> Iterator<T>;
fn spawn<T>(f: fn() -> T) -> JoinHandle<T>;

trait JoinHandle<T> {
    fn join(self) -> Result<T>;
}

trait slice<T>: IntoIterator<T> {
    fn index(self) -> T;
    fn get_unchecked(self) -> T;
    fn get_unchecked_mut(self) -> T;
    fn get(self) -> Option<T>;
    fn get_mut(self) -> Option<T>;
    fn first(self) -> Option<T>;
    fn first_mut(self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn last_mut(self) -> Option<T>;
    fn iter(self) -> Iterator<T>;
    fn iter_mut(self) -> Iterator<T>;
    fn to_vec(self) -> Vec<T>;
    fn to_owned(self) -> Vec<T>;
    fn into_vec(self) -> Vec<T>;
    fn chunks(self) -> Iterator<Self>;
    fn chunks_mut(self) -> Iterator<Self>;
    fn chunks_exact(self) -> Iterator<Self>;
    fn windows(self) -> Iterator<Self>;
    fn split_at(self) -> (Self, Self);
    fn split_at_mut(self) -> (Self, Self);
    fn split_first(self) -> Option<(T, Self)>;
    fn split_last(self) -> Option<(T, Self)>;
    fn split_first_mut(self) -> Option<(T, Self)>;
    fn split_last_mut(self) -> Option<(T, Self)>;
    fn sort_by(self, f: fn(T, T));
    fn sort_unstable_by(self, f: fn(T, T));
    fn sort_by_key(self, f: fn(T));
    fn sort_unstable_by_key(self, f: fn(T));
    fn sort_by_cached_key(self, f: fn(T));
    fn binary_search_by(self, f: fn(T));
    fn partition_point(self, f: fn(T));
    fn binary_search_by_key(self, key: (), f: fn(T));
    fn as_ref(self) -> Self;
    fn len(self) -> usize;
    fn is_empty(self) -> bool;
    fn contains(self) -> bool;
    fn starts_with(self) -> bool;
    fn ends_with(self) -> bool;
    fn as_ptr(self);
    fn as_mut_ptr(self);
    fn swap(self);
    fn reverse(self);
    fn sort(self);
    fn split(self);
    fn join(self);
}

trait Vec<T>: IntoIterator<T> + Deref<slice<T>> {
    fn new() -> Self;
    fn with_capacity() -> Self;
    fn default() -> Self;
    fn from() -> Self;
    fn clone(self) -> Self;
    fn split_off(self) -> Self;
    fn pop(self) -> Option<T>;
    fn remove(self) -> T;
    fn swap_remove(self) -> T;
    fn drain(self) -> Iterator<T>;
    fn as_slice(self) -> slice<T>;
    fn as_mut_slice(self) -> slice<T>;
    fn into_boxed_slice(self) -> Box<slice<T>>;
    fn retain(self, f: fn(T));
    fn retain_mut(self, f: fn(T));
    fn dedup_by_key(self, f: fn(T));
    fn push(self, value: T);
    fn len(self) -> usize;
    fn capacity(self) -> usize;
    fn is_empty(self) -> bool;
    fn insert(self);
    fn clear(self);
    fn extend(self);
    fn extend_from_slice(self);
    fn append(self);
    fn truncate(self);
    fn reserve(self);
    fn resize(self);
}

trait VecDeque<T>: IntoIterator<T> {
    fn new() -> Self;
    fn with_capacity() -> Self;
    fn default() -> Self;
    fn from() -> Self;
    fn index(self) -> T;
    fn pop(self) -> Option<T>;
    fn pop_front(self) -> Option<T>;
    fn pop_back(self) -> Option<T>;
    fn front(self) -> Option<T>;
    fn back(self) -> Option<T>;
    fn front_mut(self) -> Option<T>;
    fn back_mut(self) -> Option<T>;
    fn peek(self) -> Option<T>;
    fn get(self) -> Option<T>;
    fn get_mut(self) -> Option<T>;
    fn remove(self) -> Option<T>;
    fn iter(self) -> Iterator<T>;
    fn iter_mut(self) -> Iterator<T>;
    fn drain(self) -> Iterator<T>;
    fn retain(self, f: fn(T));
    fn len(self);
    fn is_empty(self);
    fn push(self);
    fn push_back(self);
    fn push_front(self);
    fn clear(self);
}

trait LinkedList<T>: VecDeque<T> {}

trait BinaryHeap<T>: VecDeque<T> {}

trait HashSet<T>: IntoIterator<T> {
    fn new() -> Self;
    fn with_capacity() -> Self;
    fn default() -> Self;
    fn from() -> Self;
    fn get(self) -> Option<T>;
    fn take(self) -> Option<T>;
    fn first(self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn iter(self) -> Iterator<T>;
    fn drain(self) -> Iterator<T>;
    fn union(self) -> Iterator<T>;
    fn difference(self) -> Iterator<T>;
    fn intersection(self) -> Iterator<T>;
    fn range(self) -> Iterator<T>;
    fn retain(self, f: fn(T));
    fn len(self);
    fn is_empty(self);
    fn insert(self);
    fn remove(self);
    fn contains(self);
    fn clear(self);
}

trait BTreeSet<T>: HashSet<T> {}

trait HashMap<K, V>: IntoIterator<(K, V)> {
    fn new() -> Self;
    fn with_capacity() -> Self;
    fn default() -> Self;
    fn from() -> Self;
    fn index(self) -> V;
    fn get(self) -> Option<V>;
    fn get_mut(self) -> Option<V>;
    fn remove(self) -> Option<V>;
    fn shift_remove(self) -> Option<V>;
    fn swap_remove(self) -> Option<V>;
    fn remove_entry(self) -> Option<(K, V)>;
    fn get_key_value(self) -> Option<(K, V)>;
    fn insert(self, key: K, value: V) -> Option<V>;
    fn iter(self) -> Iterator<(K, V)>;
    fn iter_mut(self) -> Iterator<(K, V)>;
    fn drain(self) -> Iterator<(K, V)>;
    fn range(self) -> Iterator<(K, V)>;
    fn keys(self) -> Iterator<K>;
    fn into_keys(self) -> Iterator<K>;
    fn values(self) -> Iterator<V>;
    fn values_mut(self) -> Iterator<V>;
    fn into_values(self) -> Iterator<V>;
    fn entry(self, key: K) -> Entry<K, V>;
    fn retain(self, f: fn(K, V));
    fn len(self);
    fn is_empty(self);
    fn contains_key(self);
    fn clear(self);
}

trait BTreeMap<K, V>: HashMap<K, V> {}

trait OccupiedEntry<K, V> {
    fn key(self) -> K;
    fn get(self) -> V;
    fn get_mut(self) -> V;
    fn into_mut(self) -> V;
    fn insert(self, value: V) -> V;
    fn remove(self) -> V;
    fn shift_remove(self) -> V;
    fn swap_remove(self) -> V;
    fn remove_entry(self) -> (K, V);
}

trait VacantEntry<K, V> {
    fn key(self) -> K;
    fn insert(self, value: V) -> V;
}

trait Entry<K, V> {
    fn Occupied(entry: OccupiedEntry<K, V>) -> Entry<K, V>;
    fn Vacant(entry: VacantEntry<K, V>) -> Entry<K, V>;
    fn or_insert(self) -> V;
    fn or_insert_with(self) -> V;
    fn or_default(self) -> V;
    fn and_modify(self, f: fn(V)) -> Self;
}

trait str {
    fn trim(self) -> str;
    fn trim_start(self) -> str;
    fn trim_end(self) -> str;
    fn trim_matches(self) -> str;
    fn trim_start_matches(self) -> str;
    fn trim_end_matches(self) -> str;
    fn to_string(self) -> String;
    fn to_owned(self) -> String;
    fn to_lowercase(self) -> String;
    fn to_uppercase(self) -> String;
    fn replace(self) -> String;
    fn repeat(self) -> String;
    fn as_bytes(self) -> slice<u8>;
    fn chars(self) -> Iterator<char>;
    fn bytes(self) -> Iterator<u8>;
    fn char_indices(self) -> Iterator<(usize, char)>;
    fn lines(self) -> Iterator<str>;
    fn split(self) -> Iterator<str>;
    fn splitn(self) -> Iterator<str>;
    fn rsplit(self) -> Iterator<str>;
    fn split_whitespace(self) -> Iterator<str>;
    fn strip_prefix(self) -> Option<str>;
    fn strip_suffix(self) -> Option<str>;
    fn get(self) -> Option<str>;
    fn parse<F>(self) -> Result<F>;
    fn len(self) -> usize;
    fn is_empty(self) -> bool;
    fn contains(self) -> bool;
    fn starts_with(self) -> bool;
    fn ends_with(self) -> bool;
    fn find(self);
    fn rfind(self);
    fn as_ptr(self);
}

trait String: Deref<str> {
    fn new() -> Self;
    fn with_capacity() -> Self;
    fn default() -> Self;
    fn from() -> Self;
    fn clone(self) -> Self;
    fn as_str(self) -> str;
    fn into_bytes(self) -> Vec<u8>;
    fn push(self);
    fn push_str(self);
    fn clear(self);
    fn len(self);
    fn is_empty(self);
}

trait Box<T>: Deref<T> {
    fn new(value: T) -> Box<T>;
    fn from(value: T) -> Box<T>;
    fn pin(value: T) -> Pin<Box<T>>;
    fn leak(boxed: Box<T>) -> T;
    fn into_raw(boxed: Box<T>) -> T;
    fn clone(self) -> Self;
    fn as_ref(self) -> T;
    fn as_mut(self) -> T;
}

trait Rc<T>: Deref<T> {
    fn new(value: T) -> Rc<T>;
    fn from(value: T) -> Rc<T>;
    fn downgrade(this: Rc<T>) -> Weak<T>;
    fn make_mut(this: Rc<T>) -> T;
    fn get_mut(this: Rc<T>) -> Option<T>;
    fn try_unwrap(this: Rc<T>) -> Result<T>;
    fn clone(self) -> Self;
    fn as_ref(self) -> T;
}

trait Arc<T>: Deref<T> {
    fn new(value: T) -> Arc<T>;
    fn from(value: T) -> Arc<T>;
    fn downgrade(this: Arc<T>) -> Weak<T>;
    fn make_mut(this: Arc<T>) -> T;
    fn get_mut(this: Arc<T>) -> Option<T>;
    fn try_unwrap(this: Arc<T>) -> Result<T>;
    fn clone(self) -> Self;
    fn as_ref(self) -> T;
}

trait Weak<T> {
    fn upgrade(self) -> Option<Arc<T>>;
}

trait Pin<P>: Deref<P> {
    fn new(pointer: P) -> Pin<P>;
    fn new_unchecked(pointer: P) -> Pin<P>;
    fn as_mut(self) -> Self;
    fn as_ref(self) -> Self;
    fn get_mut(self) -> P;
    fn get_ref(self) -> P;
    fn get_unchecked_mut(self) -> P;
}

trait Cow<T>: Deref<T> {
    fn as_ref(self) -> T;
    fn to_mut(self) -> T;
    fn into_owned(self) -> T;
}

trait ManuallyDrop<T>: Deref<T> {
    fn new(value: T) -> ManuallyDrop<T>;
}

trait MaybeUninit<T> {
    fn assume_init(self) -> T;
    fn assume_init_ref(self) -> T;
    fn assume_init_mut(self) -> T;
}

trait NonNull<T> {
    fn as_ref(self) -> T;
    fn as_mut(self) -> T;
    fn as_ptr(self) -> pointer<T>;
}

trait pointer<T> {
    fn as_ref(self) -> Option<T>;
    fn as_mut(self) -> Option<T>;
    fn read(self) -> T;
    fn add(self) -> Self;
    fn sub(self) -> Self;
    fn offset(self) -> Self;
    fn is_null(self);
    fn cast(self);
    fn write(self);
}

trait Cell<T> {
    fn new(value: T) -> Cell<T>;
    fn get(self) -> T;
    fn take(self) -> T;
    fn replace(self) -> T;
    fn get_mut(self) -> T;
    fn into_inner(self) -> T;
    fn set(self, value: T);
}

trait UnsafeCell<T> {
    fn new(value: T) -> UnsafeCell<T>;
    fn get(self) -> pointer<T>;
    fn get_mut(self) -> T;
    fn into_inner(self) -> T;
}

trait RefCell<T> {
    fn new(value: T) -> RefCell<T>;
    fn borrow(self) -> Ref<T>;
    fn borrow_mut(self) -> Ref<T>;
    fn try_borrow(self) -> Result<Ref<T>>;
    fn try_borrow_mut(self) -> Result<Ref<T>>;
    fn get_mut(self) -> T;
    fn take(self) -> T;
    fn replace(self) -> T;
    fn into_inner(self) -> T;
}

trait Mutex<T> {
    fn new(value: T) -> Mutex<T>;
    fn lock(self) -> Result<MutexGuard<T>>;
    fn try_lock(self) -> Result<MutexGuard<T>>;
    fn get_mut(self) -> Result<T>;
    fn into_inner(self) -> Result<T>;
}

trait RwLock<T> {
    fn new(value: T) -> RwLock<T>;
    fn read(self) -> Result<MutexGuard<T>>;
    fn write(self) -> Result<MutexGuard<T>>;
    fn try_read(self) -> Result<MutexGuard<T>>;
    fn try_write(self) -> Result<MutexGuard<T>>;
    fn get_mut(self) -> Result<T>;
    fn into_inner(self) -> Result<T>;
}

trait DirectLock<T> {
    fn new(value: T) -> DirectLock<T>;
    fn lock(self) -> MutexGuard<T>;
    fn read(self) -> MutexGuard<T>;
    fn write(self) -> MutexGuard<T>;
    fn get_mut(self) -> T;
    fn into_inner(self) -> T;
}

trait AsyncLock<T> {
    fn new(value: T) -> AsyncLock<T>;
    fn lock(self) -> Future<MutexGuard<T>>;
    fn read(self) -> Future<MutexGuard<T>>;
    fn write(self) -> Future<MutexGuard<T>>;
}

trait Ref<T>: Deref<T> {}
trait RefMut<T>: Deref<T> {}
trait MutexGuard<T>: Deref<T> {}
trait RwLockReadGuard<T>: Deref<T> {}
trait RwLockWriteGuard<T>: Deref<T> {}
trait LazyLock<T>: Deref<T> {}
trait LazyCell<T>: Deref<T> {}

trait OnceCell<T> {
    fn get(self) -> Option<T>;
    fn get_mut(self) -> Option<T>;
    fn get_or_init(self) -> T;
}

trait OnceLock<T>: OnceCell<T> {}

trait LocalKey<T> {
    fn with<R>(self, f: fn(T) -> R) -> R;
}

trait Sender<T> {
    fn send(self, value: T);
}

trait SyncSender<T>: Sender<T> {}

trait Receiver<T>: IntoIterator<T> {
    fn recv(self) -> Result<T>;
    fn try_recv(self) -> Result<T>;
    fn recv_timeout(self) -> Result<T>;
    fn iter(self) -> Iterator<T>;
    fn try_iter(self) -> Iterator<T>;
}
