"""The names that need no `use`, and the outside types that prelude.rs stands in for.

Invariant: an outside type is modelled only under the crates known to have it.
"""

from cgd.semantics.values import External


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


INTEGERS = _words("i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize")
PRIMITIVES = INTEGERS | _words("bool char str f32 f64")
PRELUDE = _words("""
    Option Some None Result Ok Err Vec String Box Clone Copy Default Drop Send Sync Sized Unpin Iterator IntoIterator
    DoubleEndedIterator ExactSizeIterator Extend FromIterator From Into TryFrom TryInto AsRef AsMut ToOwned ToString
    PartialEq Eq PartialOrd Ord Fn FnMut FnOnce Future drop size_of size_of_val align_of
""")
MACROS = _words("""
    assert assert_eq assert_ne cfg column compile_error concat dbg debug_assert debug_assert_eq debug_assert_ne env
    eprint eprintln file format format_args include include_bytes include_str line matches module_path option_env
    panic print println stringify thread_local todo try unimplemented unreachable vec write writeln
""")
MARKER_TRAITS = _words("Send Sync Sized Unpin Copy UnwindSafe RefUnwindSafe")

_STANDARD = _words("""
    Option Result Vec String Box Rc Arc Weak Cell RefCell UnsafeCell Ref RefMut Mutex MutexGuard RwLock RwLockReadGuard
    RwLockWriteGuard Cow Pin ManuallyDrop MaybeUninit NonNull OnceCell OnceLock LazyLock LazyCell VecDeque LinkedList
    BinaryHeap HashMap BTreeMap HashSet BTreeSet Iterator IntoIterator DoubleEndedIterator ExactSizeIterator
    Deref Future Clone Default Sender SyncSender Receiver JoinHandle Poll Range RangeInclusive RangeFrom RangeTo
    RangeToInclusive RangeFull
""")
_LOCKS = {"Mutex": "DirectLock", "RwLock": "DirectLock", "MutexGuard": "MutexGuard"}
_MAPS = {"HashMap": "HashMap", "HashSet": "HashSet"}
_BY_CRATE = {
    "parking_lot": _LOCKS,
    "spin": _LOCKS,
    "tokio": {"Mutex": "AsyncLock", "RwLock": "AsyncLock", "MutexGuard": "MutexGuard"},
    "futures": {"Future": "Future", "Mutex": "AsyncLock"},
    "once_cell": {"Lazy": "LazyLock", "OnceCell": "OnceCell"},
    "hashbrown": _MAPS,
    "ahash": {**_MAPS, "AHashMap": "HashMap", "AHashSet": "HashSet"},
    "rustc_hash": {"FxHashMap": "HashMap", "FxHashSet": "HashSet"},
    "fnv": {"FnvHashMap": "HashMap", "FnvHashSet": "HashSet"},
    "indexmap": {"IndexMap": "HashMap", "IndexSet": "HashSet"},
}
_ENTRIES = {name: name for name in ("Entry", "OccupiedEntry", "VacantEntry")}
_BY_MODULE = {
    **dict.fromkeys(("hash_map", "btree_map"), _ENTRIES),
    "mem": {"replace": "replace", "take": "replace"},
    "cmp": {"min": "replace", "max": "replace"},
    "iter": {"once": "once", "repeat": "once"},
    "thread": {"spawn": "spawn"},
    **dict.fromkeys(("slice", "vec", "vec_deque"), dict.fromkeys(("Iter", "IterMut", "IntoIter", "Drain"), "Iterator")),
}


def model_name(module: External, name: str) -> str | None:
    """Return the prelude's name for a member of an outside module, if it has one."""
    crate, last = module.name.partition(".")[0], module.name.rpartition(".")[2]
    if name == "Result":  # By custom, an alias of the standard one with the crate's error.
        return name
    if crate != "std":
        is_map = crate in ("indexmap", "hashbrown")
        return _BY_CRATE.get(crate, {}).get(name) or (_ENTRIES.get(name) if is_map else None)
    return name if name in _STANDARD else _BY_MODULE.get(last, {}).get(name)
