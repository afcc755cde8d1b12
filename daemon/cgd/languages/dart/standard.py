"""What is known of Dart's and Flutter's own libraries, beyond the prelude."""

CORE_NAMES = frozenset(
    """ArgumentError AssertionError BigInt Comparable Comparator ConcurrentModificationError DateTime Deprecated
    Duration Error Exception Expando Finalizer FormatException Function IndexError Invocation Match Never
    NoSuchMethodError Null Object OutOfMemoryError Pattern RangeError Record RegExp RegExpMatch Runes Sink
    StackOverflowError StackTrace StateError Stopwatch StringBuffer StringSink Symbol Type TypeError
    UnimplementedError UnsupportedError Uri UriData WeakReference deprecated identical identityHashCode override
    pragma print""".split()  # noqa: SIM905
)
"""What `dart:core`, which needs no import, declares."""

OBJECT_MEMBERS = frozenset({"toString", "hashCode", "runtimeType", "noSuchMethod"})

LOCATORS = frozenset(
    [("context", "read"), ("context", "watch"), ("Get", "find")]
    + [(owner, "of") for owner in ("Provider", "BlocProvider", "RepositoryProvider")]
)
"""The calls by which state-management packages give a value of their one type argument."""

_WIDGETS = """StatelessWidget StatefulWidget InheritedWidget Align AppBar Card Center Column Container Expanded
    GestureDetector Icon Image InkWell ListTile ListView Padding Row Scaffold SizedBox Stack Text TextField Wrap"""
OUTSIDE_BASES = {
    **dict.fromkeys(_WIDGETS.split(), ("Widget",)),
    **dict.fromkeys(("File", "Directory", "Link"), ("FileSystemEntity",)),
}
"""The ancestors of outside types, through which a project's extensions reach them."""
