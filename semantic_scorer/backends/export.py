"""Export a sentence-transformers model, with its adapter merged, for ONNX Runtime."""

import json
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch

from semantic_scorer.backends import deberta
from semantic_scorer.backends.interfaces import Passage, Reading
from semantic_scorer.backends.reference import (
    TorchEmbedder,
    TorchPairs,
    plain_tokenizer,
    repack,
)
from semantic_scorer.backends.runtime import OnnxEmbedder
from semantic_scorer.pipelines import Model
from semantic_scorer.records import Point

_OPSET = 17


class _Pooled(torch.nn.Module):
    """An embedder over rows of equal length, which need no padding."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        features = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        vectors: torch.Tensor = self.encoder(features)["sentence_embedding"]
        return vectors


def export_embedder(model: Model, folder: Path) -> None:
    reference = TorchEmbedder(model)
    tokenizer = plain_tokenizer(reference.encoder)
    ids = torch.tensor([tokenizer.encode("The glass broke.").ids] * 2)
    _export(_Pooled(reference.encoder).eval(), (ids,), {"ids": {0: "rows", 1: "tokens"}}, folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    _save_settings(folder, max_tokens=reference.encoder.max_seq_length)
    # Tracing can freeze a length or skip a step of an unusual model without any error.
    texts = ["Ice melts", "Nobody had MENDED the café's cup, so it was still in six pieces."]
    np.testing.assert_allclose(
        OnnxEmbedder(model, folder, threads=1).embed(texts), reference.embed(texts), atol=1e-4
    )


def export_entailer(model: Model, folder: Path) -> None:
    encoder = TorchPairs(model).encoder
    if not deberta.supports(encoder.config):
        raise NotImplementedError("only DeBERTa-v3 entailment models are exported")
    network, packer = repack(encoder, model)
    reading = Reading((Passage("The glass broke."),), (Point("bullet", "It is damaged"),) * 2)
    axes = {
        "words": {0: "tokens"},
        "roles": {0: "tokens"},
        "verdicts": {0: "points"},
        "buckets": {0: "distances"},
        "distance": {0: "tokens", 1: "tokens"},
        "mask": {0: "tokens", 1: "tokens"},
    }
    _export(network, network.inputs(packer.one_pass(reading)), axes, folder)
    # Over half of the weights are word vectors. Outside the graph, only the rows in use are read.
    np.save(folder / "words.npy", network.words.weight.detach().numpy())
    packer.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    _save_settings(
        folder, position_buckets=packer.position_buckets, max_distance=packer.max_distance
    )


def _export(
    network: torch.nn.Module,
    inputs: tuple[torch.Tensor, ...],
    axes: dict[str, dict[int, str]],
    folder: Path,
) -> None:
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            network,
            inputs,
            folder / "model.onnx",
            input_names=list(axes),
            output_names=["output"],
            dynamic_axes={**axes, "output": {0: "outputs"}},
            opset_version=_OPSET,
            dynamo=False,
        )


def _save_settings(folder: Path, **settings: int) -> None:
    (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
