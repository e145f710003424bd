"""Where the shipped files and the user's cache are."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parent


def shipped(name: str) -> Path:
    """A path under `models/`, `data/` or `calibration/`, in a wheel or in a checkout."""
    in_wheel = _PACKAGE / "_shipped"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parent) / name


def cache_folder() -> Path:
    return Path(os.environ.get("SEMANTIC_SCORER_CACHE") or user_cache_path("semantic-scorer"))
