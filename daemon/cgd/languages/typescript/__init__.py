"""TypeScript and JavaScript, with and without JSX."""

from cgd.languages.language import Language

_EXTENSIONS = {
    "typescript": (".ts", ".mts", ".cts"),
    "tsx": (".tsx",),
    "javascript": (".js", ".jsx", ".mjs", ".cjs"),
}
_INTERPRETERS = {"typescript": ("ts-node", "tsx", "deno", "bun"), "javascript": ("node", "nodejs", "zx")}

LANGUAGES = tuple(
    Language(
        name=name,
        package=__name__,
        family="javascript",
        extensions=extensions,
        interpreters=_INTERPRETERS.get(name, ()),
        dialect_of="typescript" if name == "tsx" else None,
        test_names=r"[._-](?:test|spec)(?:-d)?\.[cm]?[jt]sx?$|\.(?:cy|e2e)\.[jt]sx?$|^tests?\.[cm]?[jt]sx?$",
        manifests=("package.json", "tsconfig*.json", "jsconfig*.json"),
        package_manifests=("package.json",),
    )
    for name, extensions in _EXTENSIONS.items()
)
