"""The files that may be code, and that no language reads.

Invariant: a file is counted unless it is known not to be code, so a language that nobody has heard
of is never taken for covered.
"""

import posixpath
from collections import Counter

from cgd.store.read import counts
from cgd.store.snapshot import Snapshot

_NOT_CODE = """
    adoc markdown md pdf rst rtf tex txt doc docx odt ppt pptx xls xlsx log man po pot mo patch diff
    cfg conf csv env example ini json json5 jsonc jsonl lock map mod plist properties snap sum toml tsv typed work xml
    yaml yml css htm html less sass scss csproj dproj groupproj sln resx res service webmanifest
    avif bmp gif icns ico jpeg jpg png psd svg tif tiff webp eot otf ttf woff woff2 flac mov mp3 mp4 ogg wav webm
    7z a bin bz2 class dat db dll dylib exe gz jar o pyc so sqlite tar tgz wasm whl xz zip zst crt key pem
"""
_NOT_CODE_EXTENSIONS = frozenset(f".{each}" for each in _NOT_CODE.split())


def unsupported_files(snapshot: Snapshot) -> dict[str, int]:
    """Count by extension, or by name where there is none; the commonest first."""
    found: Counter[str] = Counter()
    for name, count in counts.unread_names(snapshot).items():
        extension = posixpath.splitext(name)[1].lower()
        is_notice = not extension and name.isupper()  # LICENSE, AUTHORS.
        if not (name.startswith(".") or is_notice or extension in _NOT_CODE_EXTENSIONS):
            found[extension or name] += count
    return dict(sorted(found.items(), key=lambda each: (-each[1], each[0])))
