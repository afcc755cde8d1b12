"""Java."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="java",
        package=__name__,
        family="jvm",
        extensions=(".java",),
        test_names=r"^Test[A-Z]\w*\.java$|\w(?:Tests?|TestCase|[a-z]IT)\.java$",
        suites=r"(?:^|/)Test[^/]*\.java$|(?:Tests?|TestCase|IT|Spec)\.java$",
        manifests=("pom.xml", "build.gradle", "build.gradle.kts"),
    ),
)
