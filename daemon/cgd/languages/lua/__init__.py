"""Lua."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="lua",
        package=__name__,
        family="lua",
        extensions=(".lua",),
        interpreters=("lua", "luajit", "resty", "texlua"),
        test_names=r"_(?:spec|test)\.lua$|^test_.*\.lua$",
        suites=r"(?:_spec|_test|(?:^|/)test[^/]*)\.lua$|(?:^|/)tests?/(?![^/]*(?:helper|util|init))[^/]*$",
    ),
)
