"""Object Pascal, as Delphi and Free Pascal have it, and its forms."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="pascal",
        package=__name__,
        family="pascal",
        extensions=(".pas", ".dpr", ".lpr"),
        test_names=r"^[uU]?(?:Test|test_)(?![a-z]).*\.pas$|(?:Tests?|[._]tests?)\.(?:.*\.)?(?:pas|dpr|lpr)$",
    ),
    Language(
        name="pascal-form",
        package=__name__,
        family="pascal",
        extensions=(".dfm", ".fmx", ".lfm"),
        dialect_of="pascal",
        test_names=r"(?!)",
        suites=r"(?!)",
    ),
)
