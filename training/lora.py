"""Low-rank adapters on linear layers, saved as `backends/adapters.py` reads them."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import nn


class LowRank(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        spread = frozen.in_features**-0.5
        self.register_parameter("in", nn.Parameter(torch.randn(rank, frozen.in_features) * spread))
        self.out = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        flat = rows.reshape(-1, rows.shape[-1])
        low = flat @ getattr(self, "in").T
        result = self.frozen(flat).addmm_(low, self.out.T.to(low.dtype))
        return result.reshape(*rows.shape[:-1], -1)


def attach(network: nn.Module, inside: str, rank: int) -> None:
    """Freeze the network, and adapt every linear layer whose name starts with `inside`."""
    network.requires_grad_(False)
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.Linear) and name.startswith(inside):
            network.set_submodule(name, LowRank(module, rank))


def halve(network: nn.Module) -> None:
    """Hold the frozen weights in bfloat16, so that autocast does not convert them at each step."""
    for module in network.modules():
        if isinstance(module, LowRank):
            module.frozen.bfloat16()


def trainable(network: nn.Module) -> dict[str, nn.Parameter]:
    return {name: value for name, value in network.named_parameters() if value.requires_grad}


def save(network: nn.Module, path: Path) -> None:
    save_file({name: value.detach().half() for name, value in trainable(network).items()}, path)


@torch.no_grad()
def load(network: nn.Module, path: Path) -> None:
    saved = load_file(path)
    for name, value in trainable(network).items():
        value.copy_(saved[name])
