"""A pretrained sentence encoder. It needs the `embeddings` extra."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from textclf_teach.base import checks, inputs
from textclf_teach.base.types import Floats, Ints
from textclf_teach.features.base import Features, Labels

MAX_TOKENS = 256
BATCH_SIZE = 32
MODEL_FILES = ("tokenizer.json", "onnx/model.onnx")


def mean_pooled(token_vectors: Floats, is_token: Ints) -> Floats:
    """Return the mean of each text's token vectors, leaving out padding, scaled to length 1."""
    total = (token_vectors * is_token[:, :, None]).sum(axis=1)  # same direction as the mean
    return np.asarray(total / np.linalg.norm(total, axis=1, keepdims=True))


@dataclass(repr=False, eq=False)
class SentenceEncoder(Features):
    """A dense vector for each text, from a network that was trained elsewhere on far more text.

    model: a name on huggingface.co, downloaded on first use, or a folder. Either holds
        `tokenizer.json` and `onnx/model.onnx`. The default is all-MiniLM-L6-v2 (90 MB, English).
    `fit` learns nothing, and a text is cut off after 256 tokens.
    """

    model: str | Path = "Xenova/all-MiniLM-L6-v2"

    def fit_transform(self, texts: Iterable[str], labels: Labels = None) -> Floats:
        """Name the columns and return the texts' vectors."""
        width = self._encode([""]).shape[1]
        self.feature_names_ = [f"dimension {number}" for number in range(1, width + 1)]
        return self.transform(texts)

    def transform(self, texts: Iterable[str]) -> Floats:
        """Return the texts' vectors, in shape (texts, dimensions)."""
        checks.check_fitted(self, "feature_names_")
        texts = inputs.as_texts(texts)
        vectors = np.empty((len(texts), len(self.feature_names_)))
        by_length = np.argsort([len(text) for text in texts])  # similar lengths need less padding
        for start in range(0, len(texts), BATCH_SIZE):
            rows = by_length[start : start + BATCH_SIZE]
            vectors[rows] = self._encode([texts[row] for row in rows])
        return vectors

    def _encode(self, texts: list[str]) -> Floats:
        tokenizer, network = _loaded(str(self.model))
        texts = [text.encode(errors="replace").decode() for text in texts]  # half an emoji: "?"
        encodings = tokenizer.encode_batch(texts)
        ids = np.array([each.ids for each in encodings], np.int64)
        mask = np.array([each.attention_mask for each in encodings], np.int64)
        offered = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        feed = {slot.name: offered[slot.name] for slot in network.get_inputs()}
        return mean_pooled(network.run(None, feed)[0], mask)


@lru_cache(maxsize=2)
def _loaded(model: str) -> tuple[Any, Any]:
    try:
        import huggingface_hub
        import onnxruntime
        import tokenizers
    except ImportError as error:
        raise ImportError(
            "SentenceEncoder needs the embeddings extra. In the project's folder, run "
            '`uv sync --extra embeddings` or `pip install ".[embeddings]"`.'
        ) from error
    tokenizer_file, network_file = (
        _model_file(huggingface_hub, model, name) for name in MODEL_FILES
    )
    tokenizer = tokenizers.Tokenizer.from_file(tokenizer_file)
    tokenizer.padding = tokenizers.Padding(pad_id=getattr(tokenizer.padding, "pad_id", 0))
    tokenizer.truncation = tokenizers.Truncation(max_length=MAX_TOKENS)
    return tokenizer.compile(), onnxruntime.InferenceSession(network_file)


def _model_file(hub: Any, model: str, name: str) -> str:
    folder = Path(model).expanduser()
    if folder.is_dir() or folder.is_absolute():
        if not (folder / name).is_file():
            raise FileNotFoundError(f"There is no {name} in the folder {folder}.")
        return str(folder / name)
    try:
        cached = hub.try_to_load_from_cache(model, name)
        return cached if isinstance(cached, str) else str(hub.hf_hub_download(model, name))
    except (OSError, ValueError) as error:
        raise OSError(
            f"{model!r} is not a folder, and its {name} could not be downloaded from "
            "huggingface.co. Check the name and the connection."
        ) from error
