"""Try each language, and print as JSON why it cannot be used: an empty reason if it can.

Invariant: each is tried in a worker, as for indexing, so one that crashes does not hide the others.
"""

import json

from cgd import languages
from cgd.languages.language import GrammarError
from cgd.workspace.indexer.pool import Lost, Pool
from cgd.workspace.indexer.runtime import prepare_runtime

_SECONDS_EACH = 60


def _try(name: bytes) -> bytes:
    try:
        language = languages.language_named(name.decode())
        language.extract(b"\n")
        language.prelude()
        language.rules()
    except Exception as raised:
        error = (isinstance(raised, GrammarError) and raised.__cause__) or raised  # The doctor names its own cure.
        cause = f" ({error.__cause__})" if error.__cause__ else ""
        return json.dumps(f"{type(error).__name__}: {error}{cause}").encode()
    return b'""'


def _reason(reply: bytes | Lost) -> str:
    if isinstance(reply, Lost):
        return f"it took over {_SECONDS_EACH} s" if reply.timed_out else "it crashed the process that loaded it"
    return str(json.loads(reply))


def main() -> None:
    output = prepare_runtime()
    pool = Pool(lambda: _try)
    names = [name.encode() for name in languages.all_languages()]
    reasons = {name.decode(): _reason(reply) for name, reply in pool.run(names, 1, _SECONDS_EACH)}
    with open(output, "w") as stream:
        json.dump(reasons, stream)
    pool.shrink()


if __name__ == "__main__":
    main()
