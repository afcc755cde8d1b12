"""Rust."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="rust",
        package=__name__,
        family="rust",
        extensions=(".rs",),
        test_names=r"^tests?\.rs$|_tests?\.rs$",
        manifests=("Cargo.toml",),
        package_manifests=("Cargo.toml",),
        root_manifest="Cargo.toml",
    ),
)
