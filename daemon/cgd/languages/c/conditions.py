"""Which branch of an `#if` a build would take.

Invariant: the build is one for Linux on amd64 with no options set. It knows the macros that such a
compiler predefines and those that the file defines itself. It can ask about others.
"""

import operator
import re
from collections.abc import Callable

from cgd.languages.c.vocabulary import Standing

_PREDEFINED = {
    "__GNUC__": 12, "__STDC__": 1, "__STDC_HOSTED__": 1, "__x86_64__": 1, "__x86_64": 1, "__amd64__": 1,
    "__amd64": 1, "__LP64__": 1, "_LP64": 1, "__ELF__": 1, "__GLIBC__": 2, "__SSE2__": 1, "__SIZEOF_POINTER__": 8,
    "__SIZEOF_INT128__": 16, "__BYTE_ORDER__": 1234, "__ORDER_LITTLE_ENDIAN__": 1234, "__ORDER_BIG_ENDIAN__": 4321,
    "_POSIX_VERSION": 200809, "true": 1, "CHAR_BIT": 8, "INT_MAX": 2**31 - 1, "UINT_MAX": 2**32 - 1,
    "LONG_MAX": 2**63 - 1, "LLONG_MAX": 2**63 - 1, "ULONG_MAX": 2**64 - 1, "ULLONG_MAX": 2**64 - 1,
    "SIZE_MAX": 2**64 - 1, "UINTPTR_MAX": 2**64 - 1, "UINT64_MAX": 2**64 - 1, "UINT32_MAX": 2**32 - 1,
    "__has_include": 1, "__has_builtin": 1, "__has_attribute": 1,
}  # fmt: skip
_OF_LANGUAGE = {"c": {"__STDC_VERSION__": 201710}, "cpp": {"__cplusplus": 201703, "__cpp_exceptions": 199711}}
# A project's own names for platforms, such as OS_LINUX, are set by its build or its other headers.
_NATIVE = re.compile(
    r"(?<![A-Z])(?:LINUX|POSIX|UNIX|PTHREADS?|X86_64|AMD64)(?![A-Z]|\w*_H_*$)|^_*(?:[A-Z0-9]+_)?HAVE_", re.I
)
_FOREIGN = re.compile(
    r"(?<![A-Z])(?:WIN(?:32|64|DOWS|CE|NT)?|MSC|MSVC|MINGW|CYGWIN|APPLE|DARWIN|MAC(?:OSX?|H)?|OSX|IOS|ANDROID"
    r"|(?:FREE|NET|OPEN)BSD|SOLARIS|SUN|AIX|MVS|PASE|QNX|DRAGONFLY|HPUX|VMS|OS2|MSDOS|HAIKU|FUCHSIA|EMSCRIPTEN|WASM|BORLANDC|WATCOMC"
    r"|ARM|AARCH64|PPC|POWERPC|MIPS|SPARC|S390X?|RISCV|I386|ASSEMBLY|ASSEMBLER|DOXYGEN)(?![A-Z])",
    re.I,
)
# Questions that a current GCC answers with yes, whether they are put directly or through a project's wrapper.
_FEATURE_TEST = re.compile(
    r"^__has_|HAS_(?:BUILTIN|ATTRIBUTE|INCLUDE)$|(?:GNUC|GCC|GLIBC)_\w*(?:PREREQ|VERSION_CHECK|AT_?LEAST)"
)
_TOKEN = re.compile(r"\w+|&&|\|\||[<>=!]=|<<|>>|\S")
_NUMBER = re.compile(r"\(?(0[xX][0-9a-fA-F]{1,16}|\d{1,20})[uUlL]*\)?")
_USE = re.compile(r"\bdefined ?\( ?(\w+) ?\)|\bdefined (\w+)|\b([A-Za-z_]\w*)")
_MOST_TOKENS = 400
_BINARY: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "||": (1, lambda a, b: bool(a or b)), "&&": (2, lambda a, b: bool(a and b)),
    "|": (3, operator.or_), "^": (4, operator.xor), "&": (5, operator.and_),
    "==": (6, operator.eq), "!=": (6, operator.ne),
    "<": (7, operator.lt), ">": (7, operator.gt), "<=": (7, operator.le), ">=": (7, operator.ge),
    "<<": (8, lambda a, b: a << (b & 63)), ">>": (8, lambda a, b: a >> (b & 63)),
    "+": (9, operator.add), "-": (9, operator.sub),
    "*": (10, operator.mul), "/": (10, lambda a, b: a // (b or 1)), "%": (10, lambda a, b: a % (b or 1)),
}  # fmt: skip


class Build:
    """The macros that are defined so far in a file."""

    def __init__(self, language: str, ask: Callable[[str], int | None] = lambda _: None) -> None:
        self._ask = ask
        self._values: dict[str, int | None] = {**_PREDEFINED, **_OF_LANGUAGE[language]}
        self._tokens: list[str] = []

    def define(self, name: str, body: str) -> None:
        number = number_in(body)
        self._values[name] = number if number is not None else self._value(body) or 0 if body.isidentifier() else 1

    def undefine(self, name: str) -> None:
        self._values[name] = None

    def standing(self, condition: str) -> int:
        """Return the standing of the code under a condition."""
        self._tokens = _TOKEN.findall(condition)[:_MOST_TOKENS][::-1]
        if self._expression(0):
            return Standing.BUILT
        return Standing.FOREIGN if _FOREIGN.search(condition) and "!" not in condition else Standing.OPTIONAL

    def left_open(self, condition: str) -> str | None:
        """Return a condition with what is known filled in, if another file's macros could still decide it."""

        def filled(match: re.Match[str]) -> str:
            name = match[1] or match[2] or match[3]
            if name not in self._values or (match[3] and _FEATURE_TEST.search(name)):
                return match[0]
            return str(self._values[name] or 0) if match[3] else str(int(self._values[name] is not None))

        rest = _USE.sub(filled, " ".join(condition.split()))
        return rest if _USE.search(rest) else None

    def _value(self, name: str) -> int | None:
        if name in self._values:
            return self._values[name]
        if (value := self._ask(name)) is not None:
            return value
        return 1 if _NATIVE.search(name) and not _FOREIGN.search(name) else None

    def _next(self) -> str:
        return self._tokens.pop() if self._tokens else ""

    def _expression(self, weakest: int) -> int:
        value = self._operand()
        while self._tokens and (binary := _BINARY.get(self._tokens[-1])) and binary[0] > weakest:
            self._next()
            value = binary[1](value, self._expression(binary[0]))
        return value

    def _operand(self) -> int:
        token = self._next()
        if token in ("!", "-"):
            return not self._operand() if token == "!" else -self._operand()
        if token == "(":
            value = self._expression(0)
            self._next()
            return value
        if token == "defined":
            name = self._bracketed() if self._tokens[-1:] == ["("] else self._next()
            return self._value(name) is not None
        if self._tokens[-1:] == ["("]:
            argument = self._bracketed()
            return bool(_FEATURE_TEST.search(token)) or self._value(argument) or 0
        return number_in(token) or self._value(token) or 0

    def _bracketed(self) -> str:
        words, depth = [], 0
        while self._tokens:
            words.append(self._next())
            depth += {"(": 1, ")": -1}.get(words[-1], 0)
            if not depth:
                break
        return "".join(words[1:-1])


def number_in(text: str) -> int | None:
    match = _NUMBER.fullmatch(text)
    return int(match[1], 16 if "x" in text.lower() else 10) if match else None
