"""Score decisions and rationales against a rubric, by keyword and by meaning.

The names in `__all__` are the public API. Everything else may change between releases.
"""

from semantic_scorer.comparing.comparison import compare_reports
from semantic_scorer.errors import InputError, ResourceError, ScorerError
from semantic_scorer.points import match_points
from semantic_scorer.reading.cases import read_cases
from semantic_scorer.reading.documents import read_report
from semantic_scorer.reading.predictions import read_predictions
from semantic_scorer.records import Case, Prediction, Result
from semantic_scorer.report import Report
from semantic_scorer.rubric import Weights
from semantic_scorer.scoring import Scorer
from semantic_scorer.version import __version__
from semantic_scorer.writing.documents import write_report

__all__ = [
    "Case",
    "InputError",
    "Prediction",
    "Report",
    "ResourceError",
    "Result",
    "Scorer",
    "ScorerError",
    "Weights",
    "__version__",
    "compare_reports",
    "match_points",
    "read_cases",
    "read_predictions",
    "read_report",
    "write_report",
]
