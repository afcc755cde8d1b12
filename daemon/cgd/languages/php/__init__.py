"""PHP."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="php",
        package=__name__,
        family="php",
        extensions=(".php", ".phtml"),
        interpreters=("php",),
        test_names=r"\w(?:Test|Cest|Cept)\.php$",
        suites=r"(?:Test|Cest|Cept|Spec)\.php$",
    ),
)
