"""Python."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="python",
        package=__name__,
        family="python",
        extensions=(".py", ".pyi", ".pyw"),
        test_names=r"^test_|_tests?\.py$|^tests?\.py$|^conftest\.py$",
        manifests=("pyproject.toml",),
    ),
)
