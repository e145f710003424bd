"""Merge a trained adapter into a model's weights.

An adapter is a safetensors file. `NAME.in` and `NAME.out` are the low-rank factors of a change to
the linear layer NAME, and any other tensor replaces the parameter of its name.
"""

from pathlib import Path

import torch
from safetensors.torch import load_file

from semantic_scorer.errors import ResourceError
from semantic_scorer.locations import shipped


def adapter_path(name: str) -> Path:
    path = shipped("models") / f"{name}.safetensors"
    if not path.is_file():
        raise ResourceError(f"The adapter {name} is not in this version. Upgrade semantic-scorer.")
    return path


@torch.no_grad()
def merge(network: torch.nn.Module, path: Path) -> None:
    device = next(network.parameters()).device
    tensors = {name: tensor.to(device).float() for name, tensor in load_file(path).items()}
    for name, tensor in tensors.items():
        layer, _, part = name.rpartition(".")
        if part == "in":
            network.get_parameter(f"{layer}.weight").add_(tensors[f"{layer}.out"] @ tensor)
        elif part != "out":
            network.get_parameter(name).copy_(tensor)
