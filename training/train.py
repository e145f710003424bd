"""Train an adapter. Run the same command again to resume. `docs/training.md` has the recipes."""

import json
import random
import time
from pathlib import Path

import click
import numpy as np
import torch
from sklearn.metrics import f1_score, log_loss
from torch.nn import functional

from semantic_scorer.backends import hub
from semantic_scorer.case_sets import scenario_hash
from semantic_scorer.records import Point
from training import corpus, examples, lora, near_misses
from training.learners import EmbedderLearner, OnePassLearner

BATCH = 4
WARM_UP_STEPS = 40
CHECKPOINT_STEPS = 100


def trained_on(parts: str, share: float) -> list[corpus.Output]:
    return [
        output
        for output in corpus.load(parts)
        if not output.held_out and random.Random(output.case.case_id).random() < share
    ]


def save_case_hashes(outputs: list[corpus.Output], adapter: Path) -> None:
    """These let `evaluate` warn of labels that the adapter has seen."""
    hashes = sorted({scenario_hash(output.case) for output in outputs})
    adapter.with_suffix(".cases.txt").write_text("\n".join(hashes) + "\n", encoding="utf-8")


def one_pass(
    outputs: list[corpus.Output],
    number: int,
    public: Path | None,
    toss_ups: bool,
    misses: dict[corpus.Output, list[Point]],
    misses_each: int,
) -> list[examples.Example]:
    """A pass over the outputs, shuffled and augmented anew."""
    rng, made = random.Random(number), []
    for output in outputs:
        near = misses.get(output, [])
        drawn = rng.sample(near, min(misses_each, len(near))) if near else []
        made.append(examples.augmented(output, outputs, rng, toss_ups, drawn))
    made += examples.public(public, len(outputs), rng) if public else []
    rng.shuffle(made)
    return [example for example in made if example.reading.passages]


@torch.no_grad()
def agreement(learner, outputs: list[corpus.Output]) -> dict[str, float]:
    """Figures from the raw model, with no head and no fitted threshold."""
    rows = []
    for output in outputs:
        example = examples.plain(output)
        if example.reading.passages:
            logits = learner([example.reading]).tolist()
            for point, label, logit in zip(
                example.reading.points, example.labels, logits, strict=True
            ):
                rows.append((point.kind == "bullet", output.origin != "constructed", label, logit))
    bullet, natural, label, logit = map(np.array, zip(*rows, strict=True))
    return {
        "bullets": f1_score(label[bullet], logit[bullet] > 0, average="macro"),
        "natural": f1_score(label[bullet & natural], logit[bullet & natural] > 0, average="macro"),
        "assumptions": f1_score(label[~bullet], logit[~bullet] > 0),
        "loss": log_loss(label, 1 / (1 + np.exp(-logit))),
    }


def step(learner, optimiser, batch: list[examples.Example], rate: float) -> float:
    for group in optimiser.param_groups:
        group["lr"] = rate * group["boost"]
    labels = torch.tensor([label for example in batch for label in example.labels]).float()
    logits = learner([example.reading for example in batch])
    # Slightly soft targets, because some labels are toss-ups.
    loss = functional.binary_cross_entropy_with_logits(logits, 0.01 + 0.98 * labels)
    optimiser.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(lora.trainable(learner.network).values(), 1.0)
    optimiser.step()
    return loss.item()


@click.command(help=__doc__)
@click.argument("model")
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--embedder", is_flag=True, help="MODEL is an embedder, not an entailment model.")
@click.option("--pass", "passes", multiple=True, required=True, help="The parts of one pass.")
@click.option("--public", type=click.Path(exists=True, path_type=Path), help="The public sets.")
@click.option("--rate", default=1e-3, show_default=True)
@click.option("--rank", default=16, show_default=True)
@click.option("--share", default=1.0, help="Train on this share of the cases.")
@click.option(
    "--start", type=click.Path(exists=True, path_type=Path), help="An adapter to go on from."
)
@click.option("--toss-ups", is_flag=True, help="Also learn the labels that took a second labeller.")
@click.option(
    "--miner", type=click.Path(exists=True, path_type=Path), help="An embedder's adapter."
)
@click.option("--misses", "misses_each", default=2, help="Near misses from --miner, for an answer.")
@click.option("--bfloat16", is_flag=True, help="Faster on a CPU that has it. Not for --embedder.")
def main(
    *,
    model,
    out,
    embedder,
    passes,
    public,
    rate,
    rank,
    share,
    start,
    toss_ups,
    miner,
    misses_each,
    bfloat16,
) -> None:
    if embedder and bfloat16:
        raise click.UsageError("--bfloat16 is too coarse for an embedder's cosines.")
    torch.manual_seed(0)
    pinned = hub.pin(model)
    learner = EmbedderLearner(pinned, rank) if embedder else OnePassLearner(pinned, rank, bfloat16)
    if start:
        lora.load(learner.network, start)
    weights = lora.trainable(learner.network)
    boosts = {"roles": 3.0, "classifier.weight": 0.2}
    groups = [
        {"params": [value], "boost": boosts.get(name, 1.0)} for name, value in weights.items()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)

    checkpoint = Path(".work") / f"{out.stem}.pt"
    checkpoint.parent.mkdir(exist_ok=True)
    resume_at = (0, 0)
    if checkpoint.exists():
        state = torch.load(checkpoint)
        learner.network.load_state_dict(state["weights"], strict=False)
        optimiser.load_state_dict(state["optimiser"])
        resume_at = state["next"]

    began, losses = time.monotonic(), []
    for number in range(resume_at[0], len(passes)):
        outputs = trained_on(passes[number], share)
        misses = near_misses.find(outputs, miner, rank) if miner else {}
        data = one_pass(outputs, number, public, toss_ups, misses, misses_each)
        steps = len(data) // BATCH
        for at in range(resume_at[1] if number == resume_at[0] else 0, steps):
            done = (number + at / steps) / len(passes)
            warm = min(1.0, (at + 1) / WARM_UP_STEPS) if number == 0 else 1.0
            batch = data[at * BATCH : (at + 1) * BATCH]
            losses.append(step(learner, optimiser, batch, rate * warm * min(1.0, (1 - done) / 0.7)))
            if (at + 1) % CHECKPOINT_STEPS == 0 or at + 1 == steps:
                state = {"weights": weights, "optimiser": optimiser.state_dict()}
                torch.save({**state, "next": (number, at + 1)}, checkpoint.with_suffix(".new"))
                checkpoint.with_suffix(".new").replace(checkpoint)
                took = time.monotonic() - began
                print(
                    f"pass {number + 1}, {at + 1}/{steps}: loss {np.mean(losses):.3f}, {took:.0f} s"
                )
                losses = []
    lora.save(learner.network, out)
    save_case_hashes(trained_on("".join(passes), share), out)
    print(json.dumps(agreement(learner, [output for output in corpus.load() if output.held_out])))


if __name__ == "__main__":
    main()
