"""Edit a text file that a person also edits.

Invariant: a write happens wholly or not at all, and changes only the text: the file keeps its mode,
its BOM and its line ends, and a symbolic link stays one.
"""

import codecs
import os
from dataclasses import dataclass
from pathlib import Path

from cg.atomic import mode_of, replace_file
from cg.protocol.errors import OperationError


@dataclass
class TextFile:
    path: Path
    text: str = ""
    """With no BOM. Its line ends are `\\n` if all in the file are alike, and otherwise as they are."""
    exists: bool = False
    _bom: bytes = b""
    _line_end: str = "\n"

    @classmethod
    def read(cls, path: Path) -> "TextFile":
        try:
            content = path.read_bytes()
            text = content.removeprefix(codecs.BOM_UTF8).decode()
        except (FileNotFoundError, NotADirectoryError):
            return cls(path)
        except OSError as error:
            raise OperationError(f"Cannot read {path}: {error.strerror}. Put that right, and try again.") from error
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise OperationError(f"{path} is not UTF-8 (line {line}). Save it as UTF-8, and try again.") from error
        bom = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        if "\r\n" in text and text.count("\r\n") == text.count("\n"):
            return cls(path, text.replace("\r\n", "\n"), True, bom, "\r\n")
        return cls(path, text, True, bom)

    def write(self, text: str, *, new_mode: int = 0o644) -> None:
        try:
            _replace(
                Path(os.path.realpath(self.path)), self._bom + text.replace("\n", self._line_end).encode(), new_mode
            )
        except OSError as error:
            raise OperationError(f"Cannot write {self.path}: {error.strerror}. It was left as it was.") from error
        self.text, self.exists = text, True


def _replace(path: Path, content: bytes, new_mode: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    mode = mode_of(path)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")  # No lock keeps other writers out.
    replace_file(path, content, draft=draft, mode=new_mode if mode is None else mode)
