"""Scala 2 and 3."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="scala",
        package=__name__,
        family="jvm",
        extensions=(".scala", ".sc"),
        interpreters=("scala", "scala-cli", "amm"),
        test_names=r"^Test[A-Z]\w*\.scala$|\w(?:Tests?|Suite|[a-z]IT)\.scala$|\.test\.scala$",
        suites=r"(?:^|/)Test[^/]*\.scala$|(?:Tests?|Suite|Spec|Specification|Properties|IT|\.test)\.scala$",
    ),
)
