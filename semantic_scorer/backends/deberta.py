"""DeBERTa-v3's forward pass over packed sequences, for training, scoring and export.

It takes the weights of a loaded model. The library's own forward pass cannot give points shared
positions cheaply, and projects the whole position table again on every call.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from semantic_scorer.backends.interfaces import class_order
from semantic_scorer.backends.packing import Packed

Layout = tuple[Tensor, Tensor, Tensor]  # a sequence's buckets, distance and mask


def supports(config: Any) -> bool:
    return bool(
        config.model_type == "deberta-v2"
        and config.relative_attention
        and config.hidden_act == config.pooler_hidden_act == "gelu"
        and not config.position_biased_input
        and not config.type_vocab_size
        and not getattr(config, "conv_kernel_size", 0)
        and getattr(config, "embedding_size", config.hidden_size) == config.hidden_size
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and set(config.pos_att_type) == {"c2p", "p2c"}
    )


class _Layer(nn.Module):
    position_keys: Tensor
    position_queries: Tensor

    def __init__(self, source: Any, positions: Tensor) -> None:
        super().__init__()
        attention = source.attention.self
        self.heads: int = attention.num_attention_heads
        self.query, self.key = attention.query_proj, attention.key_proj
        self.value = attention.value_proj
        self.mix, self.mix_norm = source.attention.output.dense, source.attention.output.LayerNorm
        self.up, self.down = source.intermediate.dense, source.output.dense
        self.norm = source.output.LayerNorm
        self.size: int = attention.attention_head_size
        # Projected before any adapter is merged, so that they stay constants in training too.
        with torch.no_grad():
            for name, project in (("position_keys", self.key), ("position_queries", self.query)):
                self.register_buffer(name, self._split(project(positions)).contiguous(), False)

    def _split(self, rows: Tensor) -> Tensor:
        return rows.reshape(-1, self.heads, self.size).transpose(0, 1)

    def _attend(self, query: Tensor, key: Tensor, value: Tensor, layout: Layout) -> Tensor:
        buckets, distance, mask = layout
        query, key, value = self._split(query), self._split(key).transpose(1, 2), self._split(value)
        index = distance.expand(self.heads, -1, -1)
        scores = (
            query @ key
            + (query @ self.position_keys.index_select(1, buckets).transpose(1, 2)).gather(2, index)
            + (self.position_queries.index_select(1, buckets) @ key).gather(1, index)
        )
        weights: Tensor = (scores * (3 * self.size) ** -0.5 + mask).softmax(-1)
        return (weights @ value).transpose(0, 1).reshape(-1, self.heads * self.size)

    def forward(self, hidden: Tensor, layouts: Sequence[Layout], keep: Tensor | None) -> Tensor:
        query, key, value = self.query(hidden), self.key(hidden), self.value(hidden)
        if len(layouts) == 1:
            context = self._attend(query, key, value, layouts[0])
        else:
            sizes = [len(mask) for _, _, mask in layouts]
            parts = zip(*(rows.split(sizes) for rows in (query, key, value)), layouts, strict=True)
            context = torch.cat([self._attend(*part) for part in parts])
        if keep is not None:
            context, hidden = context[keep], hidden[keep]
        hidden = self.mix_norm(hidden + self.mix(context))
        output: Tensor = self.norm(hidden + self.down(functional.gelu(self.up(hidden))))
        return output


class Deberta(nn.Module):
    """Gives the entailment, neutral and contradiction logits at the chosen tokens."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        config, encoder = model.config, model.deberta.encoder
        self.position_buckets: int = config.position_buckets
        self.max_distance: int = encoder.max_relative_positions
        self.order = class_order(config.name_or_path, config.id2label)
        self.words = model.deberta.embeddings.word_embeddings
        self.word_norm = model.deberta.embeddings.LayerNorm
        self.roles = nn.Parameter(torch.zeros(3, config.hidden_size, device=model.device))
        positions = encoder.get_rel_embedding()
        self.layers = nn.ModuleList(_Layer(layer, positions) for layer in encoder.layer)
        self.pooler, self.classifier = model.pooler.dense, model.classifier

    def forward(self, words: Tensor, roles: Tensor, verdicts: Tensor, *layout: Tensor) -> Tensor:
        """Sequences lie end to end in `words`, and each has three tensors in `layout`."""
        layouts = list(zip(layout[::3], layout[1::3], layout[2::3], strict=True))
        hidden = self.word_norm(words) + roles @ self.roles
        for layer in self.layers:
            hidden = layer(hidden, layouts, verdicts if layer is self.layers[-1] else None)
        logits: Tensor = self.classifier(functional.gelu(self.pooler(hidden)))
        return logits[:, self.order]

    def inputs(self, batch: Sequence[Packed]) -> tuple[Tensor, ...]:
        def tensor(array: Any) -> Tensor:
            return torch.from_numpy(array).to(self.roles.device)

        verdicts, offset = [], 0
        for packed in batch:
            verdicts.append(tensor(packed.verdicts + offset))
            offset += len(packed.ids)
        return (
            self.words(torch.cat([tensor(packed.ids) for packed in batch])),
            torch.cat([tensor(packed.roles) for packed in batch]),
            torch.cat(verdicts),
            *(tensor(array) for p in batch for array in (p.buckets, p.distance, p.mask)),
        )
