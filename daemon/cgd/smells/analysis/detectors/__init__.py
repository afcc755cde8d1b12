"""The detectors.

Invariant: they read measures and edges, never syntax, and name no language. Each is the function
that has its name, and has a page in `docs/smells/` whose examples are its tests.
"""

from cg.protocol.detectors import DETECTORS
from cgd.smells.analysis.detectors import classes, copies, cycles, functions, modules, unused
from cgd.smells.analysis.findings import Detect

_DEFINED = {
    name: each
    for module in (classes, copies, cycles, functions, modules, unused)
    for name, each in vars(module).items()
}
DETECT: dict[str, Detect] = {name: _DEFINED[name] for name in DETECTORS}
