"""Do the jobs on standard input, until it closes.

Invariant: each job gets one outcome. What a library prints goes to standard error, and so cannot pass for one.
"""

import contextlib
import functools
import os
import sys
import traceback
from pathlib import Path

import apsw
import msgspec

from cg.protocol.names import path_to_os
from cgd.embeddings.jobs import Failed, Job, Outcome, TextVectors
from cgd.embeddings.settings import EmbeddingSettings
from cgd.embeddings.worker import tasks
from cgd.embeddings.worker.endpoint import Endpoint
from cgd.embeddings.worker.local import LocalModel
from cgd.embeddings.worker.model import EmbeddingError, Model
from cgd.embeddings.worker.vectors import open_vectors

_LOWEST_PRIORITY = 19
_BACKGROUND_PATIENCE = 12
"""How many times as long as a search the making of vectors waits for an endpoint."""


def main() -> None:
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as outcomes:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        for line in sys.stdin.buffer:
            outcomes.write(msgspec.json.encode(_outcome(msgspec.json.decode(line, type=Job))) + b"\n")
            outcomes.flush()


def _outcome(job: Job) -> Outcome:
    root, folder = Path(path_to_os(job.root)), Path(path_to_os(job.index_folder))
    try:
        model = _model(job.settings, job.models_folder, in_background=job.question is None and job.texts is None)
        if job.texts is not None:
            return TextVectors(model.embed(job.texts))
        with open_vectors(folder, model.identity) as vectors:
            work = tasks.Work(root, folder, model, vectors)
            return work.embed_some() if job.question is None else work.nearest(job.question)
    except EmbeddingError as error:
        reason = str(error)
    except (OSError, apsw.Error) as error:
        reason = f"The vectors in {job.index_folder} cannot be read or written: {error}."
    except Exception as error:
        traceback.print_exc()
        reason = f"Embedding met a bug in codegraphd: {error!r}."
    return Failed(reason.encode(errors="backslashreplace").decode())


@functools.cache
def _model(settings: EmbeddingSettings, models_folder: str, *, in_background: bool) -> Model:
    if in_background:
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, 0, _LOWEST_PRIORITY)
    if settings.provider == "endpoint":
        return Endpoint(settings, settings.timeout * (_BACKGROUND_PATIENCE if in_background else 1))
    return LocalModel(settings.model, Path(path_to_os(models_folder)), may_download=in_background)


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError):
        main()
