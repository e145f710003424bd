"""The two kinds of model that we adapt, each as a function from readings to logits."""

import torch
from torch.nn import functional

from semantic_scorer.backends.interfaces import Reading
from semantic_scorer.backends.reference import TorchEmbedder, TorchOnePass
from semantic_scorer.pipelines import Model
from training import lora


class OnePassLearner:
    """Entailment against the other two classes, at each point's own first token."""

    def __init__(self, model: Model, rank: int, bfloat16: bool = False) -> None:
        loaded = TorchOnePass(model)
        self.network, self._packer = loaded.network, loaded.packer
        lora.attach(self.network, "layers.", rank)
        self.network.roles.requires_grad_(True)
        self.network.classifier.requires_grad_(True)
        self._bfloat16 = bfloat16
        if bfloat16:
            lora.halve(self.network)

    def __call__(self, readings: list[Reading]) -> torch.Tensor:
        batch = [packed for reading in readings for packed in self._packer.one_pass(reading)]
        with torch.autocast("cpu", torch.bfloat16, enabled=self._bfloat16):
            logits = self.network(*self.network.inputs(batch)).float()
        return logits[:, 0] - logits[:, 1:].logsumexp(1)


class EmbedderLearner:
    """The best cosine over the statements, scaled so that 0.5 is the border."""

    def __init__(self, model: Model, rank: int) -> None:
        self.encoder = TorchEmbedder(model).encoder
        self.network = self.encoder.transformers_model
        lora.attach(self.network, "encoder.", rank)

    def __call__(self, readings: list[Reading]) -> torch.Tensor:
        texts = {item.text for reading in readings for item in (*reading.passages, *reading.points)}
        ordered = sorted(texts, key=lambda text: (len(text), text))
        groups = (ordered[at : at + 12] for at in range(0, len(ordered), 12))
        encoded = [self.encoder(self.encoder.preprocess(group)) for group in groups]
        vectors = functional.normalize(torch.cat([e["sentence_embedding"] for e in encoded]))
        row = {text: index for index, text in enumerate(ordered)}
        best = [
            (vectors[[row[p.text] for p in points]] @ vectors[[row[p.text] for p in said]].T).amax(
                1
            )
            for said, points in readings
        ]
        return 10 * (torch.cat(best) - 0.5)
