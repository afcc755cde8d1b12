"""C, and what C++ shares with it."""

from cgd.languages.language import Language

TEST_NAMES = r"^test[_-]|[_-](?:unit)?tests?\.\w+$|Tests?\.\w+$|^tests?\.\w+$"
SUITES = r"\.(?:c|cc|cpp|cxx)$"

LANGUAGES = (
    Language(
        name="c",
        package=__name__,
        family="c",
        extensions=(".c", ".h"),
        test_names=TEST_NAMES,
        suites=SUITES,
        manifests=("compile_commands.json",),
    ),
)
