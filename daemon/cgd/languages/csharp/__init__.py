"""C#."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="csharp",
        package=__name__,
        family="dotnet",
        extensions=(".cs",),
        test_names=r"\w(?:Tests?|Specs|Facts)(?:\.\w+)?\.cs$",
        test_folders=r"\.\w*(?:Tests?|Specs)/",
        suites=r"(?:Tests?|Specs?|Facts|Should)(?:\.\w+)?\.cs$",
        manifests=("*.csproj", "Directory.Build.props"),
    ),
)
