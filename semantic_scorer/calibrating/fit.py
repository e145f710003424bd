"""Fit a calibration to labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from semantic_scorer.calibration import PLACES, Calibration, Head
from semantic_scorer.matching.cached_models import CachedModels
from semantic_scorer.matching.features import Measurement, measure
from semantic_scorer.parsing.answer import parse_answer
from semantic_scorer.records import KINDS, Labelled, Query


def fit(models: CachedModels, labelled: Sequence[Labelled], name: str) -> Calibration:
    queries = [
        Query(parse_answer(item.text), item.points, item.case.scenario if item.case else "")
        for item in labelled
    ]
    rows = [
        (point.kind, measured, label, item.labelled_by)
        for item, found in zip(labelled, measure(models, queries), strict=True)
        for point, label, measured in zip(item.points, item.labels, found, strict=True)
        if label is not None and measured.features
    ]
    bullet, assumption = (
        _head([(m, label) for of, m, label, _ in rows if of == kind], models.pipeline.unit)
        for kind in KINDS
    )
    return Calibration(
        name=name,
        pipeline=models.pipeline,
        bullet=bullet,
        assumption=assumption,
        labelled_by=dict(Counter(row[3] for row in rows)),
    )


def _head(rows: list[tuple[Measurement, bool]], unit: str) -> Head:
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import f1_score

    features, labels = np.array([m.features for m, _ in rows]), np.array([y for _, y in rows])
    model = LogisticRegression(C=10, max_iter=1000).fit(features, labels)
    head = Head(tuple(model.coef_[0].tolist()), float(model.intercept_[0]), 0.5)
    values = features[:, 0] if unit == "cosine" else model.predict_proba(features)[:, 1]
    best = max(
        np.arange(0.05, 0.96, 0.01), key=lambda t: f1_score(labels, values >= t, average="macro")
    )
    return replace(head, threshold=round(float(best), PLACES))
