"""What a detector finds, and how that becomes a smell.

Invariant: one number, the weight, gives both the severity and the order.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from cg.protocol.detectors import DETECTORS, own_name
from cg.protocol.smells import Severity, Smell, Span
from cgd.smells.analysis.project import Node, Project

LOW, MEDIUM, HIGH = 1.0, 1.5, 2.5
"""The least weight of each severity."""


@dataclass(frozen=True)
class Finding:
    node: Node
    value: int
    message: str
    span: Span | None = None
    """By default, the node's."""
    related: Sequence[Span] = ()
    weight: float | None = None
    """By default, how many times the threshold the value is."""
    group: Sequence[Node] = ()
    """The others that share it, as copies do. It is then as much theirs as the node's."""

    @property
    def location(self) -> Span:
        return self.span or self.node.span

    @property
    def places(self) -> list[Span]:
        return [self.location, *self.related] if self.group else [self.location]


Detect = Callable[[Project, int], Iterable[Finding]]
"""Given the threshold, yields only the findings that are over it."""


@dataclass(frozen=True)
class Judged:
    detector: str
    threshold: int
    finding: Finding

    @property
    def weight(self) -> float:
        return self.finding.weight or self.finding.value / max(1, self.threshold)

    @property
    def order(self) -> tuple[float, str, int, str]:
        return -self.weight, self.finding.location.file, self.finding.location.start_line, self.detector

    def is_silenced(self) -> bool:
        """A comment counts at the finding's first line, at the head of a symbol that it is in, or for the file."""
        finding = self.finding
        for node in (finding.node, *finding.group):
            if silences := node.file.measures.silences:
                lines = [0, *(span.start_line for span in finding.places if span.file == node.file.path)]
                around = node
                while around.parent:
                    lines += range(around.part.start_line, around.part.name_line + 1)
                    around = around.parent
                if any(own_name(name) in ("", self.detector) for line in lines for name in silences.get(line, ())):
                    return True
        return False

    def smell(self) -> Smell:
        detector, finding = DETECTORS[self.detector], self.finding
        severity: Severity = "high" if self.weight >= HIGH else "medium" if self.weight >= MEDIUM else "low"
        message = finding.message[0].upper() + finding.message[1:]
        return Smell(
            detector=self.detector,
            severity=severity,
            entity=finding.node.id,
            location=finding.location,
            value=finding.value,
            threshold=self.threshold,
            measure=detector.measure,
            message=message + (f" (threshold {self.threshold:,})." if self.threshold > 1 else "."),
            remedy=detector.remedy,
            related=list(finding.related),
        )


def listed(names: Iterable[str], most: int = 5) -> str:
    """Return some names as they stand in a message."""
    quoted = [f"`{name}`" for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most} more" if len(quoted) > most else "")
