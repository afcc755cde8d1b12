"""Vue's single-file components."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="vue",
        package=__name__,
        family="javascript",
        embeds="typescript",
        extensions=(".vue",),
        test_names=r"[._-](?:test|spec)\.vue$",
        suites=r"[._-](?:test|spec)\.vue$",
    ),
)
