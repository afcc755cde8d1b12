"""Python."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="python",
        package=__name__,
        family="python",
        extensions=(".py", ".pyi", ".pyw"),
        interpreters=("python", "pypy", "uv"),
        test_names=r"^test_|_tests?\.py$|^tests?\.py$|^conftest\.py$",
        suites=r"(?:^|/)(?:test_[^/]*|[^/]*_tests?|tests?)\.py$",
        runs_first=("conftest.py", "__init__.py"),
        manifests=("pyproject.toml", "requirements.txt"),
        package_manifests=("pyproject.toml", "requirements.txt"),
    ),
)
