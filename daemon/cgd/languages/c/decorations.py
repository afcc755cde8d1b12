"""Blank the macros that would confuse the grammar: exports, attributes, calling conventions.

Invariant: every byte and line keeps its place, and valid code without macros keeps its meaning. A
macro is known by standing where the language allows no name, since its definition is in another file.
"""

import functools
import re

from cgd.languages.c.preprocessor import blank
from cgd.languages.c.standard import PRIMITIVES, SPECIFIERS, STATEMENT_WORDS

_PRIMITIVES, _SPECIFIERS, _STATEMENT_WORDS = (
    frozenset(word.encode() for word in words) for words in (PRIMITIVES, SPECIFIERS, STATEMENT_WORDS)
)
_TAGS = frozenset((b"struct", b"union", b"enum", b"class"))
_OPENERS = frozenset((b"namespace", b"template", b"using", b"public", b"private", b"protected", b"typedef"))
_KEYWORDS = _PRIMITIVES | _SPECIFIERS | _STATEMENT_WORDS | _TAGS

_ARGUMENTS = rb"\((?:[^(){};]++|\((?:[^(){};]++|\((?:[^(){};]++|\([^(){};]*+\))*+\))*+\))*+\)"
_MACRO = rb"(?:[A-Z][A-Z0-9_]{2,}+|__\w++|_[A-Z]\w++)(?!\w)"
_ANGLES = rb"<(?:[^<>(){};|]++|<(?:[^<>(){};|]++|<[^<>(){};|]*+>)*+>)*+>"
_WORDS = {
    "c": rb"[A-Za-z_]\w*+",
    "cpp": rb"(?!template\b)~?[A-Za-z_]\w*+(?:%b)?(?:::~?\w++(?:%b)?)*+|template" % (_ANGLES, _ANGLES),
}
_PIECES = {language: re.compile(rb"%b|[*&]" % word) for language, word in _WORDS.items()}
# Two words in a row, and then more; or a pointer with two words after it.
_RUNS = {
    language: re.compile(
        rb"(?<![\w.])(?:%b)(?:\s++(?:%b)|[\s*&]++(?:%b)(?=\s++[A-Za-z_]))(?:[\s*&]++(?:%b))++" % ((word,) * 4)
    )
    for language, word in _WORDS.items()
}
_IS_MACRO = re.compile(_MACRO)
_ATTRIBUTE = re.compile(rb"__(?:attribute(?:__)?|declspec)\s*%b" % _ARGUMENTS)
_IN_TYPE_HEAD = re.compile(
    rb"(?:class|struct|union)\s++((?:%b(?:\s*%b)?\s++)+)(?!final\b)(?=[\w:]++\s*+(?:final\s*+)?[:{])"
    % (_MACRO, _ARGUMENTS)
)
_AFTER_NAMESPACE = re.compile(rb"namespace\s++\w++\s++(%b(?:%b)?)(?=\s*\{)" % (_MACRO, _ARGUMENTS))
_ALONE = re.compile(
    rb"\n[ \t]*+(%b)(?=[ \t]*+\n\s*+(?:\Z|%b[ \t]*\n\s*\n|(?:public|private|protected|namespace|template|if|for)\b)"
    rb"|[ \t]*+\n[ \t]*+\n(?!\s*[^\w\s}]))" % (_MACRO, _MACRO)
)
_LAST_FIELDS = re.compile(rb"(?:;|\{(?=\s++\w++\s++\w))((?:\s++%b){1,8}+)\s++\}" % _MACRO)
_BEFORE_TEMPLATE_OR_DESTRUCTOR = re.compile(rb"\n[ \t]*+(%b)(?=\s++(?:template\b|~\w+\(\)))" % _MACRO)
_BRACKETED_NAME = re.compile(rb"\n\w[\w \t*]*[ *](\()\w+(\)) *\(")
_WRAPPED_DECLARATION = re.compile(rb"\n(%b\()(?:\w++[\s*]++)++\w++ ?%b(\))(?=\s*+[;{])" % (_MACRO, _ARGUMENTS))
_CONVENTION = re.compile(rb"\((%b) \*(?= ?\w++\)\s*+\()" % _MACRO)
_OLD_PROTOTYPE = re.compile(rb"\w[ \t]++(%b\s*\()\s*%b\s*(\))(?=\s*;)" % (_MACRO, _ARGUMENTS))
_AFTER_PARAMETERS = re.compile(
    rb"\)(?:\s*+(?:const|noexcept|override|final)\b)*+((?:\s*+%b(?:\s*+%b)?){1,5}+)"
    rb"(?=\s*+(?:[;{=:]|->|const\b|override\b|noexcept\b))" % (_MACRO, _ARGUMENTS)
)
_AFTER_BRACKET = re.compile(rb"[\]}]((?:[ \t]*+__\w++(?:%b)?)++)(?=\s*+[;=])" % _ARGUMENTS)
_AFTER_VARIABLE = re.compile(rb"[a-z_][ \t]++([A-Z_]*(?:GUARDED_BY|__aligned|__section)%b)(?=\s*+[;={])" % _ARGUMENTS)
_INVOCATION = re.compile(
    rb"\n([ \t]*+)((?:(?:static|extern|inline|const|typedef)[ \t]++)*+)(\w++) *+(%b)(?=(\s*+)(\w++|[}~]|\Z)(\s*\()?)"
    % _ARGUMENTS
)
_DEFINING_MACRO = re.compile(rb"\n[ \t]*+(static(?:[ \t]++const)?)[ \t]++%b%b(?=\s*+[;=])" % (_MACRO, _ARGUMENTS))
_ANNOTATION = re.compile(rb"(__(?:user|iomem|percpu|rcu|force|bitwise|restrict(?:__)?))\b")
_RANGE_OF_CASES = re.compile(rb"( \.\.\. [\w' ]++)(?=[:\]])")
_AT_FILE_LEVEL = re.compile(rb"\n(?: {7})?[A-Z][A-Z0-9_]++(%b)(?=\s*+[;={])" % _ARGUMENTS)
_WORDS_BEFORE_LAST = re.compile(rb"[(,]\s*+((?:\w++[ *]++(?=\w))++)\w++[ *]*+(?=[,)])")
_STARS_AFTER = re.compile(rb"\w ?(\*++)(?=[,)])")
_TYPE_ARGUMENT = re.compile(rb"[,(]\s*+(?:(?:struct|union|enum|unsigned) \w++\s*+\**+|[\w ]++\*++)\s*+(?=[,)])")
_OPERATOR_ARGUMENT = re.compile(rb"[(,][ \t]*+([-+*/%^|<>]|&(?=,)|[<>=!]=|<<|>>|\|\|)(?=[ \t]*+[,)])")
# Valid C++ that the grammar refuses, with what stands in for the first group.
_REFUSED = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rb"= ?(\{[^{}();]*+\})(?=\s*+[,)])(?![^(){};]*+[;{}])", b"_"),
        (rb"new [\w:<> ]++(\*++)\[", b""),
        (rb"[\w)](->\*|\.\*)(?=[\w(])", b"+"),
        (rb"(= delete)(?=;)", b""),
        (rb"::(?:~?\w++|operator ?=)\([^(){};]*+\)\s*+(?:noexcept\s*+)?(= ?default;)", b"{}"),
        (rb"(inline|constexpr)\s++(?=(?:\w++(?:%b)?::)++operator\s++\w)" % _ANGLES, b""),
        (rb"\((\w++::)\*", b""),
        (rb"enum (:[\w: ]++)\{", b""),
        (rb"\*( )= (?:nullptr|NULL|0)\s*[,>)]", b"_"),
    )
]
_AFTER_STRING = re.compile(rb'"\s++([A-Z]\w++)(?=\s*+[",)])')
_PASSES_TYPES = re.compile(rb"(?:\n[ \t]*+(%b)|va_arg)(%b)" % (_MACRO, _ARGUMENTS))
_PLAIN_TYPE = re.compile(
    rb"[(,]\s*+((?:(?:const|(?:un)?signed|char|short|int|long|float|double|bool|u?int\w++|s?size_t)\b[ *]*+)++)(?=[,)])"
)
_CLASS_NAME = re.compile(rb"(?:class|struct)\s++(\w++)")
_BEFORE_CONSTRUCTOR = re.compile(
    rb"\n[ \t]*+(?:(?:inline|explicit|constexpr) )*+((?:%b\s++){1,3}+)(?:(?:inline|explicit|constexpr) )*+"
    rb"(?:(\w++)(?:::~?(\w++))?\(|operator \w)" % _MACRO
)
_WORD_BEFORE = re.compile(rb"([\w>*&:~]?)\s*(?<!\w)(\w+|operator\W+)\s*\Z")
_TRAILING = frozenset((b"__read_mostly", b"__maybe_unused", b"__ro_after_init", b"__always_unused"))
_ATTRIBUTE_WORD = re.compile(rb"(?:API|EXPORT|CALL|CDECL|INLINE|EXTERN|UNUSED|CONSTEXPR\d*|FAR|_INTERNAL)_?$")
_LOOK_BACK = 2000


def remove_decorations(code: bytearray, language: str) -> bytes:
    for match in _ATTRIBUTE.finditer(bytes(code)):
        _erase(code, match, 0)
    for pattern in (_BRACKETED_NAME, _WRAPPED_DECLARATION, _OLD_PROTOTYPE):
        for match in pattern.finditer(bytes(code)):
            if pattern is not _OLD_PROTOTYPE or _begins_line(code, match.start()):
                _erase(code, match, 1)
                _erase(code, match, 2)
    for match in _AFTER_PARAMETERS.finditer(bytes(code)):
        if _closes_parameters(code, match):
            _erase(code, match, 1)
    patterns = [
        _AFTER_BRACKET,
        _AFTER_VARIABLE,
        _DEFINING_MACRO,
        _AFTER_STRING,
        _CONVENTION,
        _LAST_FIELDS,
        _ANNOTATION,
        _RANGE_OF_CASES,
    ]
    if language == "cpp":
        patterns += [_AFTER_NAMESPACE, _BEFORE_TEMPLATE_OR_DESTRUCTOR]
    for pattern in (*patterns, _IN_TYPE_HEAD):
        for match in pattern.finditer(bytes(code)):
            _erase(code, match, 1)
    for match in _OPERATOR_ARGUMENT.finditer(bytes(code)):
        if match[0] != b"(*" or code[match.end()] == ord(","):
            _erase(code, match, 1, b"_")
    _separate_invocations(code)
    if language == "c":
        _simplify_type_arguments(code)
    else:
        _simplify_cpp(code)
    return _RUNS[language].sub(lambda match: _plain_run(match[0], language), bytes(code))


def _erase(code: bytearray, match: re.Match[bytes], group: int, replacement: bytes = b"") -> None:
    code[match.start(group) : match.end(group)] = replacement + blank(match[group])[len(replacement) :]


def _simplify_cpp(code: bytearray) -> None:
    for pattern, replacement in _REFUSED:
        for match in pattern.finditer(bytes(code)):
            _erase(code, match, 1, replacement)
    classes = set(_CLASS_NAME.findall(bytes(code)))
    for match in _BEFORE_CONSTRUCTOR.finditer(bytes(code)):
        name, member = match[2], match[3]
        if name is None or (name == member if member else name in classes):
            _erase(code, match, 1)
    unchanged = bytes(code)
    for call in _PASSES_TYPES.finditer(unchanged):
        for match in _PLAIN_TYPE.finditer(unchanged, *call.span(2)) if call[1] not in classes else ():
            _erase(code, match, 1, b"_")


def _begins_line(code: bytearray, position: int) -> bool:
    """Whether a position is on a line that is not indented."""
    return code[code.rfind(b"\n", max(0, position - _LOOK_BACK), position) + 1] not in b" \t"


def _closes_parameters(code: bytearray, match: re.Match[bytes]) -> bool:
    """Whether a bracket ends a function's parameters, rather than a cast or a condition."""
    position, depth = match.start(), 1
    limit = max(0, position - _LOOK_BACK)
    while depth:
        opening = code.rfind(b"(", limit, position)
        if opening < 0:
            return False
        depth += code.count(b")", opening, position) - 1
        position = opening
    before = _WORD_BEFORE.search(code, max(0, position - 64), position)
    if not before or bytes(before[2]) in _STATEMENT_WORDS:
        return False
    if _IS_MACRO.fullmatch(before[2]) and (not before[1] or b"\n" in match[1]):
        return False
    return bool(before[1]) or b"\n" not in match[1]


def _starts_statement(code: bytearray, position: int) -> bool:
    for reach in (80, _LOOK_BACK):
        if before := code[max(0, position - reach) : position].rstrip():
            return before.endswith((b";", b"{", b"}", b":", b">"))
    return True


def _separate_invocations(code: bytearray) -> None:
    """Deal with macros that have no `;` after them: whole statements, attributes, and wrapped result types."""
    last_end = 0
    for match in _INVOCATION.finditer(bytes(code)):
        indent, specifiers, name, arguments, gap, following, bracket = match.groups()
        if name in _KEYWORDS or following in (b"const", b"noexcept", b"override", b"try", b"throw", b"final"):
            continue
        if match.start(3) != last_end and not _starts_statement(code, match.start()):
            continue
        last_end = match.end(5)
        is_macro = _IS_MACRO.fullmatch(name)
        names_function = bracket and following not in _KEYWORDS and not following.isupper()
        if not indent and (names_function or specifiers) and b"," not in arguments and following not in _KEYWORDS:
            _erase(code, match, 3)
            code[match.start(4)] = code[match.end(4) - 1] = 32
        elif indent and not specifiers and b" " in gap.replace(b"\t", b" ") and not name.startswith(b"Q_"):
            code[match.start(5) + gap.replace(b"\t", b" ").index(b" ")] = ord(";")
        elif is_macro:
            _erase(code, match, 3)
            _erase(code, match, 4)
    for match in _ALONE.finditer(bytes(code)):
        if _starts_statement(code, match.start()):
            _erase(code, match, 1)


def _simplify_type_arguments(code: bytearray) -> None:
    """Leave one word of a type that is passed to a macro. A prototype without names stays one, too."""
    unchanged = bytes(code)
    for call in _AT_FILE_LEVEL.finditer(unchanged):
        for pattern in (_WORDS_BEFORE_LAST, _STARS_AFTER):
            for match in pattern.finditer(unchanged, *call.span(1)):
                _erase(code, match, 1)
    for match in _TYPE_ARGUMENT.finditer(bytes(code)):
        if match[0][0] == ord(",") or code[match.end()] == ord(","):
            words = list(re.finditer(rb"\w+", match[0]))
            if words and not _begins_line(code, match.start()):
                kept = blank(match[0][1 : words[-1].start()]) + words[-1][0] + blank(match[0][words[-1].end() :])
                code[match.start() + 1 : match.end()] = kept


@functools.lru_cache(maxsize=8192)
def _plain_run(run: bytes, language: str) -> bytes:
    """Blank the surplus in a run of words: a declaration has one type and one name."""
    pieces = list(_PIECES[language].finditer(run))
    words = [piece[0] for piece in pieces]
    if not _STATEMENT_WORDS.isdisjoint(words) or any(word.endswith(b"operator") for word in words[:-1]):
        return run
    surplus = _surplus(words)
    plain = bytearray(run)
    for index in surplus:
        _erase(plain, pieces[index], 0)
    return bytes(plain)


def _surplus(words: list[bytes]) -> list[int]:
    opener = next((index for index, word in enumerate(words) if word in _OPENERS), None)
    if opener is not None and (opener or words[0] != b"typedef"):
        return [index for index in range(opener) if _IS_MACRO.fullmatch(words[index])]
    star = next((index for index, word in enumerate(words) if word in (b"*", b"&")), len(words))
    tagged = {index + 1 for index, word in enumerate(words) if word in _TAGS}
    free = [
        index
        for index, word in enumerate(words)
        if word not in _KEYWORDS and word not in (b"*", b"&") and index not in tagged
    ]
    typed = [index for index, word in enumerate(words[:star]) if word in _PRIMITIVES or word in _TAGS]
    if star < len(words):
        head, tail = [each for each in free if each < star], [each for each in free if each > star]
        is_product = not typed and len(head) < 2 and len(tail) > 1 and words[tail[-1] - 1] in (b"*", b"&")
        return [] if is_product else _least_likely(words, head, 0 if typed else 1) + _least_likely(words, tail, 1)
    if typed:
        before = [each for each in free if each < typed[0]]
        return before + _least_likely(words, free[len(before) :], 1)
    return _least_likely(words, free, 2)


def _least_likely(words: list[bytes], places: list[int], wanted: int) -> list[int]:
    """Return all but the `wanted` places whose words look least like macros; of equals, the last stay."""

    def likeness(place: int) -> tuple[int, int]:
        word = words[place]
        if word.startswith(b"__") and not re.fullmatch(rb"__(?:[us]|[lb]e)\d+|\w+_t", word):
            return 1 + (place < places[-1] or word.count(b"_") < 3 or word in _TRAILING), -place
        return (2 if _ATTRIBUTE_WORD.search(word) else 1 if word.isupper() else 0), -place

    return sorted(places, key=likeness)[wanted:]
