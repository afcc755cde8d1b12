"""Vectors from an ONNX model on this machine.

Invariant: a text is embedded alone, since a quantised model's output depends on the rest of a batch.
The hub is asked only for a model that is not here yet.
"""

import functools
import hashlib
import importlib.util
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cgd.embeddings.worker.model import EmbeddingError

_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub")
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_POOLING = "1_Pooling/config.json"
_MOST_TOKENS = 256
_ERRORS_ONLY = 3


class LocalModel:
    def __init__(self, name: str, downloads: Path, *, may_download: bool) -> None:
        if not all(map(importlib.util.find_spec, _LIBRARIES)):
            raise EmbeddingError("A local model needs more packages: install codegraphd[semantic].")
        self._name = name
        is_folder = name.startswith(("/", "~", "."))
        self._folder = _chosen_folder(name) if is_folder else _hub_folder(name, downloads, may_download)
        network = _network_in(self._folder)
        if network is None:
            raise EmbeddingError(f"The model {name} needs {_TOKENIZER} and one of: {', '.join(_NETWORKS)}.")
        self._network = network
        self.identity = " ".join(
            _digest(file) for file in (network, self._folder / _TOKENIZER, self._folder / _POOLING)
        )

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        try:
            return list(map(self._embed, texts))
        except Exception as error:  # The libraries' errors share no other base.
            raise EmbeddingError(f"The model {self._name} cannot be run ({_brief(error)}). Choose another.") from error

    def _embed(self, text: str) -> list[float]:
        tokenizer, session, takes_first_token = self._loaded
        tokens = tokenizer.encode(text)
        known = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
            "position_ids": list(range(len(tokens.ids))),
        }
        outputs = session.run(None, {each.name: [known[each.name]] for each in session.get_inputs()})
        named = {each.name: output for each, output in zip(session.get_outputs(), outputs, strict=True)}
        output = named.get("sentence_embedding", outputs[0])[0]
        if output.ndim == 2:
            output = output[0] if takes_first_token else output.mean(axis=0)
        return list(output.tolist())

    @functools.cached_property
    def _loaded(self) -> tuple[Any, Any, bool]:
        """Loaded at the first text, since most often there is none."""
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        tokenizer = tokenizers.Tokenizer.from_str((self._folder / _TOKENIZER).read_text(encoding="utf-8"))
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(_MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _ERRORS_ONLY
        session = onnxruntime.InferenceSession(str(self._network), options, providers=["CPUExecutionProvider"])
        pooling = json.loads(file.read_bytes()) if (file := self._folder / _POOLING).is_file() else {}
        return tokenizer.compile(), session, bool(pooling.get("pooling_mode_cls_token"))


def _network_in(folder: Path) -> Path | None:
    networks = [folder / name for name in _NETWORKS if (folder / name).is_file()]
    return networks[0] if networks and (folder / _TOKENIZER).is_file() else None


def _chosen_folder(name: str) -> Path:
    folder = Path(os.path.expanduser(name))
    if not (folder.is_absolute() and folder.is_dir()):
        raise EmbeddingError(f"The model {name} is not the absolute path of a folder. Correct `embeddings.model`.")
    return folder


def _hub_folder(name: str, downloads: Path, may_download: bool) -> Path:
    folder = downloads / name.replace("/", "--")
    if _network_in(folder):
        return folder
    if not may_download:
        raise EmbeddingError(f"The model {name} is still being downloaded.")
    try:
        _download(name, folder)
    except Exception as error:  # Those of the hub's client, of its HTTP library and of the disk.
        cure = "Check its name and the network, or give a folder's absolute path."
        raise EmbeddingError(f"The model {name} cannot be downloaded ({_brief(error)}). {cure}") from error
    return folder


def _download(name: str, folder: Path) -> None:
    """Fetch the network last: each file appears whole, so a folder that has it is complete."""
    os.environ |= {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    import huggingface_hub

    offered = huggingface_hub.list_repo_files(name)
    networks = [file for file in _NETWORKS if file in offered]
    for file in (_TOKENIZER, _POOLING, *networks[:1]):
        if file in offered:
            huggingface_hub.hf_hub_download(name, file, local_dir=folder)


def _digest(file: Path) -> str:
    if not file.is_file():
        return ""
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _brief(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
