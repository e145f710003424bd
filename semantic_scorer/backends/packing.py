"""Lay out a rationale and its points as one token sequence for DeBERTa.

The sequence is `[CLS] rationale [SEP]`, then `[CLS] point [SEP]` for each point. The rationale
attends only to itself, and a point to the rationale and itself. Each point has the positions that
it would have in a lone pair, and its own `[CLS]` gives its verdict. So the rationale is read once,
and no point can affect another.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semantic_scorer.backends.interfaces import Floats, Reading

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Integers = NDArray[np.int64]

# Attention is quadratic in the sequence, so a very long rubric is read in several passes.
_POINTS_PER_PASS = 16
_ROLES = ("copied", "bullet", "assumption")


class Packed(NamedTuple):
    """The network's inputs for one sequence of N tokens."""

    ids: Integers
    roles: Floats  # N x 3: how far a token is copied from the scenario, a bullet, an assumption
    buckets: Integers  # the rows of the position table that are in use
    distance: Integers  # N x N: for two tokens, their place in `buckets`
    mask: Floats  # N x N: added to the attention scores
    verdicts: Integers  # the tokens whose outputs are wanted


@dataclass(frozen=True)
class Packer:
    tokenizer: "Tokenizer"
    position_buckets: int
    max_distance: int

    def one_pass(self, reading: Reading) -> list[Packed]:
        return [
            self._one_pass(reading._replace(points=reading.points[at : at + _POINTS_PER_PASS]))
            for at in range(0, len(reading.points), _POINTS_PER_PASS)
        ]

    def pairs(self, reading: Reading) -> list[Packed]:
        """A sequence per point with full attention, as a model without an adapter expects."""
        packed = []
        for point in reading.points:
            ids = self.tokenizer.encode(reading.premise, point.text).ids
            roles = np.zeros((len(ids), len(_ROLES)), np.float32)
            packed.append(self._pack(ids, roles, list(range(len(ids))), [0] * len(ids), [0]))
        return packed

    def _one_pass(self, reading: Reading) -> Packed:
        first, last = self.tokenizer.encode("").ids
        ids, roles = [first], [(0.0, 0.0, 0.0)]
        for passage in reading.passages:
            tokens = self._tokens(passage.text)
            ids += tokens
            roles += [(passage.copied, 0.0, 0.0)] * len(tokens)
        ids.append(last)
        roles.append((0.0, 0.0, 0.0))
        length = len(ids)
        positions, owners, verdicts = list(range(length)), [0] * length, []
        for owner, point in enumerate(reading.points, start=1):
            tokens = [first, *self._tokens(point.text), last]
            verdicts.append(len(ids))
            ids += tokens
            bullet = float(point.kind == "bullet")
            roles += [(0.0, bullet, 1 - bullet)] * len(tokens)
            positions += [0, *range(length, length + len(tokens) - 1)]
            owners += [owner] * len(tokens)
        return self._pack(ids, np.array(roles, np.float32), positions, owners, verdicts)

    def _tokens(self, text: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(text, add_special_tokens=False).ids
        return ids

    def _pack(
        self,
        ids: list[int],
        roles: Floats,
        positions: list[int],
        owners: list[int],
        verdicts: list[int],
    ) -> Packed:
        position, owner = np.array(positions, np.int64), np.array(owners)
        reach = max(positions)
        visible = (owner[None, :] == 0) | (owner[None, :] == owner[:, None])
        return Packed(
            ids=np.array(ids, np.int64),
            roles=roles,
            buckets=self._buckets(np.arange(-reach, reach + 1)),
            distance=position[:, None] - position[None, :] + reach,
            mask=np.where(visible, np.float32(0), np.float32(-1e9)),
            verdicts=np.array(verdicts, np.int64),
        )

    def _buckets(self, distances: Integers) -> Integers:
        """DeBERTa's position rows: one for each near distance, and logarithmic further out."""
        half = self.position_buckets // 2
        size = np.maximum(np.abs(distances), half)
        far = np.ceil(np.log(size / half) / np.log((self.max_distance - 1) / half) * (half - 1))
        bucket = np.where(size > half, np.sign(distances) * (far + half), distances)
        rows = np.clip(bucket + self.position_buckets, 0, 2 * self.position_buckets - 1)
        return np.asarray(rows, np.int64)
