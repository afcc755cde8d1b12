"""Paths with parameters: one spelling for those of all frameworks, and matching.

Invariant: a *pattern* spells a parameter `{name}`, an optional one `{name?}`, one that takes the
rest of the path `{name*}`, and a part that could not be worked out `{?}`. A route's public *path*
is its pattern without the marks after names.
"""

import re
from functools import lru_cache
from urllib.parse import unquote

UNKNOWN = "{?}"

_MARK = re.compile(r"(?<=\w)[?*]+(?=\})")
_HOLE = re.compile(r"(\{[^{}]*\})")
_PARAMETER = re.compile(
    r"""\{\?\}
    | \{/:(?P<optional>\w+)\} | \{/\*(?P<rest>\w+)\}
    | \{(?P<stars>\*{0,2})(?P<braced>\w+)(?P<rule>(?:[^{}]|\{[^{}]*\})*)\}
    | <(?:(?P<converter>\w+)(?:\([^)]*\))?:)?(?P<angled>\w+)(?P<dots>\.\.)?>
    | (?<![\w}]):(?P<colon>[A-Za-z_]\w*)(?:\((?:[^()]|\([^()]*\))*\))?(?P<repeat>[?*+])?
    | \(\.\*\) | \*+(?P<star>\w*)""",
    re.VERBOSE,
)
_BRACKETED = re.compile(r"\[(\[)?(\.\.\.)?([\w-]+)(?:=\w+)?\]\]?")
_REGEX_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]])*\]|\{\d*,?\d*\}|\{\?\}|.", re.DOTALL)
_GROUP_NAME = re.compile(r"\?P?<(\w+)>")
_ORIGIN = re.compile(r"^(?:\w+:)?//[^/]*")
_QUERY = re.compile(r"\?[\w%\[].*|#.*", re.DOTALL)


def public(pattern: str) -> str:
    return _MARK.sub("", pattern)


def spelt(path: str) -> str:
    """Return the pattern for `:id`, `{id:int}`, `<int:id>`, `*rest` and their like."""
    return _PARAMETER.sub(_parameter, path)


def _parameter(found: re.Match[str]) -> str:
    if found[0] == UNKNOWN:
        return UNKNOWN
    if found["optional"] or found["rest"]:
        return f"/{{{found['optional']}?}}" if found["optional"] else f"/{{{found['rest']}*}}"
    if name := found["braced"]:
        is_rest = found["stars"] or found["rule"] in ("*", "...", ":path", ":.*", ":.+")
        mark = "*" if is_rest else "?" if found["rule"].endswith("?") else ""
    elif name := found["angled"]:
        mark = "*" if found["converter"] == "path" or found["dots"] else ""
    elif name := found["colon"]:
        mark = (found["repeat"] or "").replace("+", "*")
    else:
        name, mark = found["star"] or "rest", "*"
    return f"{{{name}{mark}}}"


def from_brackets(path: str) -> str:
    """Return the pattern for `[id]`, `[[id]]` and `[...rest]`."""
    return _BRACKETED.sub(lambda found: f"{{{found[3]}{'*' if found[2] else '?' if found[1] else ''}}}", path)


def from_regex(expression: str) -> str:
    """Return the pattern for a regular expression. What is neither text nor a group is unknown."""
    parts: list[str] = []
    group: list[str] = []
    depth = 0
    for token in _REGEX_TOKEN.findall(expression):
        depth += token == "("
        if depth:
            group.append(token)
            depth -= token == ")"
            if not depth:
                parts.append(_group("".join(group[1:-1])))
                group = []
        elif token == "|":
            return UNKNOWN
        elif token in ("*", "+") or (token[0] == "{" and token != UNKNOWN):
            parts[-1:] = [UNKNOWN]
        elif token == "?":
            parts[-1:] = [re.sub(r"(?<=\w)\}", "?}", part) for part in parts[-1:]]
        elif token not in ("^", "$", r"\Z", r"\A"):
            is_class = token[0] == "[" or (token[0] == "\\" and token[-1].isalpha())
            parts.append(UNKNOWN if is_class else token.removeprefix("\\"))
    return "".join(parts)


def _group(inside: str) -> str:
    if inside.startswith("?:"):
        return from_regex(inside[2:])
    if inside.startswith(("?=", "?!", "?<=", "?<!")):
        return ""
    name = _GROUP_NAME.match(inside)
    return f"{{{name[1] if name else 'arg'}{'*' if inside.endswith(('.*', '.+')) else ''}}}"


def asked(text: str) -> str:
    """Return the pattern for what a user gives: a URL, or a path in any framework's spelling."""
    text = text.strip()
    if text.startswith("^") or "(?P<" in text:
        return "/" + from_regex(text).lstrip("/")
    return "/" + unquote(spelt(from_brackets(_QUERY.sub("", _ORIGIN.sub("", text))))).lstrip("/")


def closeness(pattern: str, wanted: str) -> tuple[int, ...] | None:
    """Rank a route for an `asked` path, lowest first; None if it does not serve it.

    As in most routers, text beats a parameter, from the left. A final slash only breaks a tie.
    """
    shape, wanted_shape = (_HOLE.sub("{}", each) for each in (pattern, wanted))
    slash = int(pattern.endswith("/") != wanted.endswith("/"))
    if shape.rstrip("/") == wanted_shape.rstrip("/"):
        return 0, slash
    if not _serves(pattern.rstrip("/"), wanted_shape.rstrip("/")):
        return None
    segments = [2 if "*}" in each else int("{" in each) for each in pattern.rstrip("/").split("/")]
    return 1 + (UNKNOWN in pattern), *segments, slash


def _serves(pattern: str, path: str) -> bool:
    """Keep the set of places that the pieces so far can end at; a regular expression could take without end."""
    ends = {0}
    for piece in _pieces(pattern):
        if not piece.endswith("}"):
            ends = {end + len(piece) for end in ends if path.startswith(piece, end)}
        elif piece.endswith(("*}", UNKNOWN)):
            starts = [end for end in ends if piece[0] != "/" or path.startswith("/", end)]
            ends |= set(range(min(starts), len(path) + 1)) if starts else set()
        else:
            starts = [end + 1 for end in ends if path.startswith("/", end)] if piece[0] == "/" else list(ends)
            taken = {end for start in starts for end in range(start + 1, f"{path}/".find("/", start) + 1)}
            ends = taken | ends if piece.endswith("?}") else taken
        if not ends:
            return False
    return len(path) in ends


@lru_cache(maxsize=4096)
def _pieces(pattern: str) -> tuple[str, ...]:
    """Split into texts and holes. A hole takes the slash before it, which goes if the hole is left empty."""
    return tuple(filter(None, re.split(r"(/?\{[^{}]*\})", pattern)))
