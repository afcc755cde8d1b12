"""Dart."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="dart",
        package=__name__,
        family="dart",
        extensions=(".dart",),
        test_names=r"_test\.dart$",
        suites=r"_test\.dart$",
        runs_first=("flutter_test_config.dart",),
        interpreters=("dart",),
        manifests=("pubspec.yaml",),
    ),
)
