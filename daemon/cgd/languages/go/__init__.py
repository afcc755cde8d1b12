"""Go."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="go",
        package=__name__,
        family="go",
        extensions=(".go",),
        test_names=r"_test\.go$",
        suites=r"^(?!(?:.*/)?(?:testdata|vendor)/).*_test\.go$",
        shares_folder=True,
        manifests=("go.mod", "go.work"),
        package_manifests=("go.mod",),
        root_manifest="go.mod",
    ),
)
