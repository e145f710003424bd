"""Turn the user's choice of profile, models and thresholds into one calibration."""

import logging
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from semantic_scorer.backends import hub
from semantic_scorer.calibration import Calibration
from semantic_scorer.errors import InputError
from semantic_scorer.locations import shipped
from semantic_scorer.pipelines import Model, Pipeline
from semantic_scorer.reading.documents import read_calibration
from semantic_scorer.reading.text import Source

DEFAULT_PROFILE = "balanced"

_log = logging.getLogger(__name__)


@cache
def _catalogue() -> dict[str, Any]:
    return tomllib.loads(shipped("models/profiles.toml").read_text(encoding="utf-8"))


def profile_names() -> list[str]:
    return list(_catalogue()["profiles"])


def calibration_aliases(profile: str) -> dict[str, str]:
    """The fixed name that each of a profile's aliases stands for."""
    return dict(_catalogue()["profiles"][profile]["calibrations"])


def shipped_pipeline(profile: str, *, adapted: bool) -> Pipeline:
    """The models that a profile's next calibration is fitted on, with their adapters or without."""
    names = _catalogue()["profiles"][profile]["adapted" if adapted else "off_the_shelf"]
    embedder, *entailers = (Model(**_catalogue()["models"][name]) for name in names)
    return Pipeline(profile, embedder, tuple(entailers))


def choose_calibration(
    profile: str | None = None,
    calibration: Source | Calibration | None = None,
    embedder: str | None = None,
    entailer: str | None = None,
) -> Calibration:
    """The calibration that the options select. With models of the user's own, it is borrowed."""
    if profile is not None and profile not in profile_names():
        raise InputError(f"No profile {profile}. There are {', '.join(profile_names())}.")
    if calibration is None and (embedder or entailer):
        return _borrow(profile or DEFAULT_PROFILE, embedder, entailer)
    if not isinstance(calibration, Calibration):
        calibration = _find(str(calibration or "default"), profile or DEFAULT_PROFILE)
    pipeline = calibration.pipeline
    for option, given, own in (
        ("--profile", profile, [pipeline.profile]),
        ("--embedder", embedder, [pipeline.embedder.name]),
        ("--entailer", entailer, [model.name for model in pipeline.entailers]),
    ):
        if given and given not in own and str(Path(given).resolve()) not in own:
            raise InputError(
                f"{option} {given} conflicts with the calibration {calibration.name}, "
                f"which was fitted for {pipeline}. Leave one of them out."
            )
    return calibration


def with_thresholds(
    calibration: Calibration, bullet: float | None, assumption: float | None
) -> Calibration:
    unit = calibration.pipeline.unit
    lowest = -1 if unit == "cosine" else 0
    for kind, value in (("bullet", bullet), ("assumption", assumption)):
        if value is not None and not lowest <= value <= 1:
            raise InputError(f"--{kind}-threshold is a {unit}, from {lowest} to 1, not {value}.")
    if bullet is not None:
        calibration = replace(calibration, bullet=replace(calibration.bullet, threshold=bullet))
    if assumption is not None:
        head = replace(calibration.assumption, threshold=assumption)
        calibration = replace(calibration, assumption=head)
    return calibration


def _find(name: str, profile: str) -> Calibration:
    aliases = calibration_aliases(profile)
    fixed = {path.stem: path for path in shipped("calibration/fitted").glob("*.json")}
    if path := fixed.get(aliases.get(name, name)):
        return read_calibration(path)
    if not Path(name).exists():
        known = ", ".join([*aliases, *sorted(fixed)])
        raise InputError(f"{name}: no such file or shipped calibration. Shipped are {known}.")
    return read_calibration(name)


def _borrow(profile: str, embedder: str | None, entailer: str | None) -> Calibration:
    if entailer and profile == "cosine":
        raise InputError("--entailer conflicts with --profile cosine, which uses none.")
    # A head only carries over to models that give the same kind of features.
    if profile == "cosine" or entailer:
        lender = _find("off-the-shelf", "cosine" if profile == "cosine" else DEFAULT_PROFILE)
    else:
        lender = _find("default", profile)
    pipeline = replace(lender.pipeline, profile=profile)
    if embedder:
        prefixes = _catalogue()["prefixes"].items()
        prefix = next((text for part, text in prefixes if part in Path(embedder).name.lower()), "")
        pipeline = replace(pipeline, embedder=replace(hub.pin(embedder), prefix=prefix))
    if entailer:
        pipeline = replace(pipeline, entailers=(hub.pin(entailer),))
    if pipeline.models == lender.pipeline.models:
        return replace(lender, pipeline=pipeline)
    note = f"The thresholds of {lender.name} were fitted for other models. Calibrate for these."
    _log.warning(note)
    return replace(lender, name=f"{lender.name}-borrowed", pipeline=pipeline, notes=(note,))
