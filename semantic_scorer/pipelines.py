"""Which models a semantic run uses."""

from dataclasses import asdict, dataclass

from semantic_scorer.hashing import digest

# Raise this when a change to passages, packing or features would change a fitted head's inputs.
FEATURE_VERSION = 1

_PAIR_FEATURES = ["entails", "contradicts", "closest_entails", "closest_contradicts"]


@dataclass(frozen=True, slots=True)
class Model:
    """A hub id at a commit, or a folder and a hash of its files.

    `adapter` names a file in `models/`, whose content never changes once released. `prefix` goes
    before every text given to an embedder.
    """

    name: str
    revision: str
    adapter: str | None = None
    prefix: str = ""

    @property
    def fingerprint(self) -> str:
        return digest([asdict(self), FEATURE_VERSION], 16)

    def __str__(self) -> str:
        adapter = f"+{self.adapter}" if self.adapter else ""
        return f"{self.name.rstrip('/').rpartition('/')[2]}@{self.revision[:7]}{adapter}"


@dataclass(frozen=True, slots=True)
class Pipeline:
    """An embedder, and the entailment models that check stance: none in the cosine profile."""

    profile: str
    embedder: Model
    entailers: tuple[Model, ...] = ()
    features: int = FEATURE_VERSION

    @property
    def models(self) -> tuple[Model, ...]:
        return (self.embedder, *self.entailers)

    @property
    def unit(self) -> str:
        """What this pipeline's thresholds are compared with."""
        return "probability" if self.entailers else "cosine"

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The inputs of a head, in order."""
        names = ["cosine", "keyword_share"] if self.entailers else ["cosine"]
        for model in self.entailers:
            names += ["entailment_odds"] if model.adapter else _PAIR_FEATURES
        return tuple(names)

    def __str__(self) -> str:
        return f"{self.profile}({','.join(map(str, self.models))},f{self.features})"
