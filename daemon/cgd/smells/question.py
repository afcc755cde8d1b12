"""What the daemon asks the analysing process, and what that answers.

Invariant: the process only reads the index, and ends with the request that started it.
"""

import msgspec

from cg.protocol.detectors import DETECTORS, LEFT_OUT, own_name
from cg.protocol.errors import OperationError, UsageError
from cg.protocol.questions import FileProblem
from cg.protocol.smells import Smell
from cgd import children
from cgd.workspace.settings.schema import Settings


class Question(msgspec.Struct, kw_only=True):
    root: str
    index: str
    paths: list[str]
    """The files and folders to report on; the empty path is the whole project."""
    thresholds: dict[str, int]
    """Of the detectors to run."""
    language: str | None = None
    tests: bool = False
    generated: bool = False
    earlier: dict[str, bytes | None] | None = None
    """If only what is new or worse is wanted, the changed files as they were; None for one that did not exist."""
    scratch: str = ""
    """With `earlier`, a folder for that state's index. The daemon removes it, since the process may be killed."""
    max_files: int
    workers: int
    parse_timeout: float


class Outcome(msgspec.Struct, kw_only=True):
    refusal: str | None = None
    smells: list[Smell] = []
    """Worst first."""
    files: int = 0
    passed_over: int = 0
    """The tests and generated files among those asked about, unless they were examined."""
    silenced: int = 0
    unread: list[FileProblem] = []
    unmeasured: list[str] = []
    """The languages met of which only imports are examined."""


def chosen_thresholds(only: str | None, settings: Settings) -> dict[str, int]:
    """Return the detectors to run, with their thresholds. One that is named runs even if it is off."""
    if only is None:
        enabled, disabled = ({*map(own_name, names)} for names in (settings.smells_enable, settings.smells_disable))
        names = ({name for name, each in DETECTORS.items() if each.by_default} | enabled) - disabled
    else:
        words = [word.strip() for word in only.split(",") if word.strip()] or [only]
        names = {name for word in words for name in (DETECTORS if word == "all" else [_known(word)])}
    configured = {own_name(name): value for name, value in settings.smells_thresholds.items()}
    return {name: configured.get(name, each.threshold) for name, each in DETECTORS.items() if name in names}


def _known(word: str) -> str:
    if own_name(word) in DETECTORS:
        return own_name(word)
    reason = f", since {LEFT_OUT[word]}" if word in LEFT_OUT else ""
    raise UsageError(f"There is no detector {word!r}{reason}. The detectors are: {', '.join(sorted(DETECTORS))}.")


def too_many_files(count: int, most: int) -> str:
    return (
        f"This project has {count:,} files, and `smells.max_files` is {most:,}, so none was analysed. Leave folders"
        " out with the `exclude` setting, or raise the limit with `cg config set smells.max_files`."
    )


async def analyse(question: Question) -> Outcome:
    outcome = await children.ask("cgd.smells.analysis", question, Outcome, work="The analysis")
    if outcome.refusal:
        raise OperationError(outcome.refusal)
    return outcome
