"""Liquid templates, as Shopify, Jekyll and Eleventy lay them out."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="liquid",
        package=__name__,
        family="liquid",
        extensions=(".liquid",),
        test_names=r"[._-](?:test|spec)\.liquid$",
        suites=r"[._-](?:test|spec)\.liquid$",
    ),
)
