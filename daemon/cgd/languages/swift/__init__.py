"""Swift."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="swift",
        package=__name__,
        family="swift",
        extensions=(".swift",),
        test_names=r"\w(?:Tests?|TestCase)\.swift$",
        suites=r"(?:Tests?|Specs?)(?:\+\w+)?\.swift$",
        interpreters=("swift",),
    ),
)
