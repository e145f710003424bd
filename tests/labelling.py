"""What the tests of the `label` command share."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager

from semantic_scorer import Prediction, Scorer, read_cases
from semantic_scorer.labelling.tasks import choose_tasks
from tests.samples import CASES, ROOT

GLASS, ICE = TWO_CASES = read_cases(CASES)


def tasks_for(outputs, case=ICE, share=0.33, **settings):
    predictions = [Prediction(case.case_id, output) for output in outputs]
    report = Scorer(**settings or {"mode": "strict"}).score([case], predictions)
    return choose_tasks([case], report.results, report.run, share)


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


@contextmanager
def running(pred, labels, *options):
    """The real command in its own process, and the page's address. It ends by being killed."""
    command = [sys.executable, "-m", "semantic_scorer", "label", "--mode", "strict", "--no-browser"]
    command += ["--data", CASES, "--pred", pred, "--labels", labels, *options]
    # A background job ignores Ctrl+C, and so would its children unless it handles the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.kill()
