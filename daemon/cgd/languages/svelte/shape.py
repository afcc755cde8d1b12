"""How a Svelte component is measured for smells: by its scripts alone."""

from dataclasses import replace

from cgd.languages.svelte.template import SvelteTemplate
from cgd.languages.typescript.shape import SHAPE


def _scripts(source: bytes, language: str) -> bytes:
    return SvelteTemplate(source.decode()).scripts_alone()


# Frameworks load components by where they are, so any may be an entry.
SHAPES = {"svelte": replace(SHAPE, grammar="typescript", prepare=_scripts, entry_files="")}
