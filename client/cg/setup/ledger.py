"""Put parts in files and take them out, and remember what was done.

Invariant: a file is read anew just before it is written, so what its editor wrote while we waited
for an answer stays; and the ledger, `editors.json`, knows enough to leave each file as it was found.
"""

import copy
import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from cg.protocol.errors import OperationError
from cg.protocol.home import Home
from cg.setup.jsonc import MalformedError
from cg.setup.parts import Entry, Instructions, Part, Trace
from cg.text_files import TextFile

_VERSION = 1


class _Versioned(msgspec.Struct):
    version: int


class Ledger(msgspec.Struct):
    version: int = _VERSION
    parts: list[Part] = []
    traces: dict[str, Trace] = {}
    """By real path, since CLAUDE.md is often a link to AGENTS.md."""
    new_folders: list[str] = []

    @classmethod
    def read(cls, home: Home) -> "Ledger":
        file = _file(home)
        if not file.exists:
            return cls()
        try:
            if msgspec.json.decode(file.text, type=_Versioned).version > _VERSION:
                raise OperationError(f"{file.path} is from a newer codegraphd. Upgrade this one.")
            return msgspec.json.decode(file.text, type=cls)
        except msgspec.DecodeError as error:
            raise OperationError(f"{file.path} is damaged ({error}). Move it away, and run `cg install`.") from error

    def would_change(self, part: Part, *, remove: bool) -> bool:
        file = part.read()
        return self._edited(part, file, remove)[0] != file.text

    def apply(self, part: Part, *, remove: bool) -> bool:
        """Put a part in its file or take it out, and return whether the file changed."""
        file, real = part.read(), os.path.realpath(part.path)
        text, trace = self._edited(part, file, remove)
        changed = text != file.text
        holds_token = isinstance(part, Entry) and part.endpoint is not None and not remove
        if holds_token and file.exists:
            _make_private(real)
        if changed and trace.is_new and not text:
            self._delete(Path(real))
        elif changed:
            missing = [str(folder) for folder in Path(real).parents if not folder.exists()]
            file.write(text, new_mode=0o600 if holds_token else 0o644)
            self.new_folders += missing
        self.parts = [each for each in self.parts if each.identity != part.identity] + [part] * (not remove)
        self.traces[real] = trace
        if not self._in_file(real):
            del self.traces[real]
        return changed

    def _in_file(self, real: str) -> list[Part]:
        return [part for part in self.parts if os.path.realpath(part.path) == real]

    def _edited(self, part: Part, file: TextFile, remove: bool) -> tuple[str, Trace]:
        real = os.path.realpath(part.path)
        trace = copy.deepcopy(self.traces.get(real, Trace())) if file.exists else Trace(is_new=True)
        if remove and isinstance(part, Instructions) and any(e.identity != part.identity for e in self._in_file(real)):
            return file.text, trace  # Another editor still reads the block.
        try:
            return (part.take if remove else part.put)(file.text, trace), trace
        except MalformedError as error:
            raise OperationError(f"{part.path}, {error}. It was left alone.") from error

    def _delete(self, path: Path) -> None:
        try:
            path.unlink()
        except OSError as error:
            raise OperationError(f"Cannot remove {path}: {error.strerror}. It was left as it was.") from error
        with suppress(OSError):  # The folder holds something else by now.
            for folder in path.parents:
                if str(folder) not in self.new_folders:
                    break
                folder.rmdir()
                self.new_folders.remove(str(folder))


@contextmanager
def updating(home: Home) -> Iterator[Ledger]:
    """Yield the ledger while nobody else may change it, and save it even after Ctrl-C."""
    home.create()
    folder = os.open(home.folder, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        ledger = Ledger.read(home)
        try:
            yield ledger
        finally:
            _file(home).write(msgspec.json.format(msgspec.json.encode(ledger)).decode() + "\n", new_mode=0o600)
    finally:
        os.close(folder)


def _make_private(path: str) -> None:
    try:
        os.chmod(path, os.stat(path).st_mode & 0o700)
    except OSError as error:
        raise OperationError(f"Cannot close {path} to other users: {error.strerror}. It got no token.") from error


def _file(home: Home) -> TextFile:
    return TextFile.read(Path(home.folder, "editors.json"))
