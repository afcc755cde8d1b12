"""The text of what a model noted on a file.

Invariant: it is marked as a model's, and each note stays on one line, so none can pass for the graph's own answer.
"""

from cg.protocol.questions import ModelNote
from cgd.query.sources import shorten

_MOST_NOTES = 6
_LONGEST_NOTE = 300


def model_notes_text(notes: list[ModelNote]) -> list[str]:
    lines = ["Notes (model-written, unchecked):"] if notes else []
    for note in sorted(notes, key=lambda each: each.outdated)[:_MOST_NOTES]:
        words = " ".join(f"{note.theme}: {note.description}".split())
        lines.append(f"  {'(outdated: the file has changed) ' * note.outdated}{shorten(words, _LONGEST_NOTE)}")
    return lines + ([f"  and {len(notes) - _MOST_NOTES} more (cg map events)"] if len(notes) > _MOST_NOTES else [])
