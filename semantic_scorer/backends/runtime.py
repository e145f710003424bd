"""The fast back end: exported models on ONNX Runtime, with no torch.

Each call runs on one thread and nothing is padded, so a result depends on neither its neighbours
nor the thread count. Cores are filled by running several calls at once.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from semantic_scorer.backends.interfaces import Floats, Reading
from semantic_scorer.backends.overflow import embed_whole
from semantic_scorer.backends.packing import Packed, Packer
from semantic_scorer.errors import ResourceError
from semantic_scorer.pipelines import Model

_TOKENS_PER_CALL = 256


class _Export:
    def __init__(self, folder: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It keeps a plan for every input shape that it meets.
        options.log_severity_level = 3
        self._pool = ThreadPoolExecutor(threads)
        try:
            self._session = onnxruntime.InferenceSession(
                folder / "model.onnx", options, providers=["CPUExecutionProvider"]
            )
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._settings = json.loads((folder / "settings.json").read_bytes())
            words = folder / "words.npy"
            self._words = np.load(words, mmap_mode="r") if words.exists() else np.empty(0)
        except Exception as error:  # Both libraries raise bare exceptions.
            raise ResourceError(f"{folder}: damaged ({error}). Delete it and run again.") from error

    def _run(self, inputs: dict[str, object]) -> Floats:
        output: Floats = self._session.run(None, inputs)[0]
        return output


class OnnxEmbedder(_Export):
    def __init__(self, model: Model, folder: Path, threads: int) -> None:
        super().__init__(folder, threads)
        self._prefix = model.prefix

    def embed(self, texts: Sequence[str]) -> Floats:
        limit = self._settings["max_tokens"]
        return embed_whole(texts, lambda text: len(self._ids(text)) <= limit, self._encode)

    def _ids(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(self._prefix + text).ids
        return ids

    def _encode(self, texts: list[str]) -> Floats:
        ids = [self._ids(text) for text in texts]
        by_length = defaultdict(list)
        for index, row in enumerate(ids):
            by_length[len(row)].append(index)
        calls = [
            indices[at : at + size]
            for length, indices in by_length.items()
            for size in [max(1, _TOKENS_PER_CALL // length)]
            for at in range(0, len(indices), size)
        ]
        inputs = ({"ids": np.array([ids[index] for index in call], np.int64)} for call in calls)
        vectors = np.concatenate(list(self._pool.map(self._run, inputs)))
        return vectors[np.argsort(np.concatenate(calls))]


class OnnxEntailer(_Export):
    def __init__(self, model: Model, folder: Path, threads: int) -> None:
        super().__init__(folder, threads)
        packer = Packer(self._tokenizer, **self._settings)
        self._pack = packer.one_pass if model.adapter else packer.pairs

    def entail(self, readings: Sequence[Reading]) -> list[Floats]:
        return list(self._pool.map(self._read, readings))

    def _read(self, reading: Reading) -> Floats:
        return np.concatenate([self._logits(packed) for packed in self._pack(reading)])

    def _logits(self, packed: Packed) -> Floats:
        inputs = packed._asdict()
        return self._run({"words": self._words[inputs.pop("ids")], **inputs})
