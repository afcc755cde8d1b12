"""C++, which builds on C and shares its headers."""

import re

from cgd.languages.c import SUITES, TEST_NAMES
from cgd.languages.language import Language

_PROSE = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"(?!>)', re.DOTALL)
_ONLY_FOR_CPP = re.compile(
    r"#[ \t]*if(?:def|[ \t]+defined)[ \t(]*__cplusplus[ \t)]*\n(?:(?![ \t]*#[ \t]*(?:endif|else))[^\n]*\n){0,400}+"
)
# Each starts with plain text, which makes the search fast.
_SIGNS = (
    r"\n[ \t]*+(?:(?:inline )?namespace\b[\w\s:]*+\{|template\s*<|class[ \t]+\w[\w \t]*+\s*[:{;]|using[ \t]+\w"
    r"|(?:public|private|protected)[ \t]*:(?![ \t]*\d)|virtual[ \t]+[\w~]|enum[ \t]+class\b|struct[ \t]+\w+[ \t]*:"
    r"|#[ \t]*include[ \t]*<[a-z_]+>)",
    r"::(?<=\w::)[\w~]+[ \t<(&*]",
    r"const \w+ ?&",
    r"\) const\s*[;{]",
)


def _is_cpp(text: str) -> bool:
    """Whether a header has syntax that C lacks, outside the parts that a C compiler would skip."""
    code = "\n" + _ONLY_FOR_CPP.sub("", _PROSE.sub("", text))
    return any(re.search(sign, code) for sign in _SIGNS)


LANGUAGES = (
    Language(
        name="cpp",
        package=__name__,
        family="c",
        extensions=(".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h++", ".ipp", ".tpp", ".inl", ".h"),
        test_names=TEST_NAMES,
        suites=SUITES,
        recognises=_is_cpp,
    ),
)
