"""What a large prediction file costs in strict mode, and whether time is linear in answer length.

Run from the checkout: python benchmarks/reading.py [files|answers]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from semantic_scorer import Prediction, Scorer, read_cases, read_predictions
from semantic_scorer.case_sets import BUNDLED_CASES
from semantic_scorer.locations import shipped

# Repeated to fill an answer, these are the worst inputs of the parser's regular expressions.
PIECES = [
    *' \n\t*_-.a1<[{\\"$#&`(é\0',
    *("a ", "a'", ". ", "<a ", '<a b="c" ', "<think>", "</think>", '{"a":', '{"a":"\\', "\\u0041"),
    *("\\boxed{", "Decision: ", "OUT_OF_SCOPE ", "not ", "rationale ", "\x1b[1", "1. ", "a\u0301"),
    *("\u0323\u0301", "Decision: OUT_OF_SCOPE or WITHIN_SCOPE\n", "Impact changed state. "),
]


def files(folder: Path) -> None:
    examples = read_predictions(shipped("data/predictions/strong.jsonl"))
    print("answers  file MiB  CPU s  peak MiB  (the last answer holds an emoji)")
    measured = []
    for count in (10_000, 100_000):
        path = folder / f"{count}.jsonl"
        with path.open("w", encoding="utf-8") as file:
            for number, each in enumerate(islice(cycle(examples), count), start=1):
                text = f"{each.model_output} {number}{' 😀' * (number == count)}"
                row = {"case_id": each.case_id, "model_output": text}
                print(json.dumps(row, ensure_ascii=False), file=file)
        options = ["--data", BUNDLED_CASES, "--pred", path, "--out", folder / "report.json"]
        command = [sys.executable, "-m", "semantic_scorer", "score", "--mode", "strict", *options]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        if status:
            raise SystemExit("Scoring failed.")
        size, peak = path.stat().st_size / 2**20, usage.ru_maxrss / 2**10  # Linux counts KiB.
        print(f"{count:7}  {size:8.1f}  {usage.ru_utime + usage.ru_stime:5.1f}  {peak:8.0f}")
        measured.append((size, peak))
    (small, low), (large, high) = measured
    print(f"Peak memory grew by {(high - low) / (large - small):.1f} times what the file did.")


def answers() -> None:
    scorer, cases = Scorer(mode="strict"), read_cases(BUNDLED_CASES)[:1]

    def seconds(piece: str, length: int) -> float:
        text = f"Decision: {piece * (length // len(piece))}x"
        start = time.process_time()
        list(scorer.results(cases, [Prediction(cases[0].case_id, text)]))
        return time.process_time() - start

    print("CPU ms at 10,000 and 40,000 characters, slowest first. Linear time is four times.")
    times = [(seconds(piece, 40_000), seconds(piece, 10_000), piece) for piece in PIECES]
    for long, short, piece in sorted(times, reverse=True)[:8]:
        print(f"{short * 1000:7.1f} {long * 1000:7.1f}  x{long / short:4.1f}  {piece!a}")


if __name__ == "__main__":
    if "answers" not in sys.argv:
        with tempfile.TemporaryDirectory() as scratch:
            files(Path(scratch))
    if "files" not in sys.argv:
        answers()
