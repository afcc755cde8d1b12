"""Progress bars, one for each phase. Imported only when there is progress to show on a terminal."""

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn


class Bars:
    def __init__(self) -> None:
        columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        self._display = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._phases: dict[str, TaskID] = {}

    def show(self, phase: str, done: int, total: int) -> None:
        if phase not in self._phases:
            for earlier in self._display.tasks:
                size = earlier.total or earlier.completed or 1
                self._display.update(earlier.id, total=size, completed=size)
            self._phases[phase] = self._display.add_task(phase.capitalize(), total=total or None, completed=done)
            self._display.start()
        self._display.update(self._phases[phase], completed=done, total=total or None)

    def close(self) -> None:
        self._display.stop()
