"""Svelte's components."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="svelte",
        package=__name__,
        family="javascript",
        embeds="typescript",
        extensions=(".svelte",),
        test_names=r"[._-](?:test|spec)\.svelte$",
        suites=r"[._-](?:test|spec)\.svelte$",
    ),
)
