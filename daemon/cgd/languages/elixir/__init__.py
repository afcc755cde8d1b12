"""Elixir."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="elixir",
        package=__name__,
        family="elixir",
        extensions=(".ex", ".exs"),
        interpreters=("elixir",),
        test_names=r"_test\.exs$",
        suites=r"_test\.exs$",
        runs_first=("test_helper.exs",),
    ),
)
