"""The reference back end: sentence-transformers, on a CPU or a GPU."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from tokenizers import Tokenizer
from transformers.utils import logging as transformers_logging

from semantic_scorer.backends import hub
from semantic_scorer.backends.adapters import adapter_path, merge
from semantic_scorer.backends.deberta import Deberta
from semantic_scorer.backends.interfaces import Floats, Reading, class_order
from semantic_scorer.backends.overflow import embed_whole, parts
from semantic_scorer.backends.packing import Packer
from semantic_scorer.errors import ResourceError
from semantic_scorer.pipelines import Model


def use_threads(count: int | None) -> None:
    if count:
        torch.set_num_threads(count)


def _load(kind: Any, model: Model, device: str) -> Any:
    path = hub.folder(model)
    transformers_logging.disable_progress_bar()
    transformers_logging.set_verbosity_error()
    try:
        # Some checkpoints are stored in float16, which a CPU runs slowly or not at all.
        options = {"dtype": torch.float32}
        return kind(str(path), device=device, local_files_only=True, model_kwargs=options).eval()
    except Exception as error:  # A damaged file or a missing device raises almost anything.
        raise ResourceError(f"{model.name} could not be loaded on {device}: {error}") from error


def plain_tokenizer(model: Any) -> Tokenizer:
    """A model's tokenizer, with nothing padded or cut off."""
    tokenizer: Tokenizer = Tokenizer.from_str(model.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class TorchEmbedder:
    def __init__(self, model: Model, device: str = "cpu") -> None:
        self.encoder = _load(SentenceTransformer, model, device)
        self._prefix = model.prefix
        if model.adapter:
            merge(self.encoder.transformers_model, adapter_path(model.adapter))

    def embed(self, texts: Sequence[str]) -> Floats:
        return embed_whole(texts, self._fits, self._encode)

    def _fits(self, text: str) -> bool:
        tokens = self.encoder.tokenizer(self._prefix + text, verbose=False)["input_ids"]
        return bool(len(tokens) <= self.encoder.max_seq_length)

    def _encode(self, texts: list[str]) -> Floats:
        prefixed = [self._prefix + text for text in texts]
        return np.asarray(self.encoder.encode(prefixed, prompt="", show_progress_bar=False))


class TorchPairs:
    """Any entailment model, on one premise and one point at a time."""

    def __init__(self, model: Model, device: str = "cpu") -> None:
        self.encoder = _load(CrossEncoder, model, device)
        self._order = class_order(model.name, self.encoder.config.id2label)

    def entail(self, readings: Sequence[Reading]) -> list[Floats]:
        return [
            np.stack([self._pair(reading.premise, point.text) for point in reading.points])
            for reading in readings
        ]

    def _pair(self, premise: str, point: str) -> Floats:
        def fits(text: str) -> bool:
            tokens = self.encoder.tokenizer(text, point, verbose=False)["input_ids"]
            return bool(len(tokens) <= self.encoder.max_seq_length)

        logits: Floats = self.encoder.predict(
            [(part, point) for part in (parts(premise, fits) if fits("") else [premise])],
            activation_fn=torch.nn.Identity(),
            show_progress_bar=False,
        )[:, self._order]
        return np.asarray(logits[np.argmax(logits[:, 0] - logits[:, 1:].max(axis=1))])


class TorchOnePass:
    """A DeBERTa model with an adapter, on a rationale and all its points at once."""

    def __init__(self, model: Model, device: str = "cpu") -> None:
        self.network, self.packer = repack(_load(CrossEncoder, model, device), model)

    @torch.inference_mode()
    def entail(self, readings: Sequence[Reading]) -> list[Floats]:
        return [
            self.network(*self.network.inputs(self.packer.one_pass(reading))).cpu().numpy()
            for reading in readings
        ]


def repack(encoder: Any, model: Model) -> tuple[Deberta, Packer]:
    """A loaded DeBERTa cross-encoder as a network over packed sequences, its adapter merged."""
    network = Deberta(encoder.model).eval()
    if model.adapter:
        merge(network, adapter_path(model.adapter))
    return network, Packer(plain_tokenizer(encoder), network.position_buckets, network.max_distance)
