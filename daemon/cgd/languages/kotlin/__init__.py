"""Kotlin."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="kotlin",
        package=__name__,
        family="jvm",
        extensions=(".kt", ".kts"),
        interpreters=("kotlin", "kscript"),
        test_names=r"^Test[A-Z]\w*\.kt$|\w(?:Tests?|TestCase|[a-z]IT)\.kt$",
        suites=r"(?:^|/)Test[^/]*\.kt$|(?:Tests?|TestCase|IT|Spec)\.kt$",
        test_folders=r"(?:^|/)src/\w+Test/",
    ),
)
