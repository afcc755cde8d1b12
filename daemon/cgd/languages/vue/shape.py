"""How a Vue component is measured for smells: by its scripts alone."""

from dataclasses import replace

from cgd.languages.typescript.shape import SHAPE
from cgd.languages.vue.template import VueTemplate


def _scripts(source: bytes, language: str) -> bytes:
    return VueTemplate(source.decode()).scripts_alone()


# Frameworks load components by where they are, so any may be an entry.
# A template spells the directive `vAutoFocus` as `v-auto-focus`.
SHAPES = {"vue": replace(SHAPE, grammar="typescript", prepare=_scripts, entry_files="", called_unseen=r"v[A-Z]\w*")}
