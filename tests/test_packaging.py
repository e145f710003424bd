import os
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.samples import CASES, PREDICTIONS, ROOT


def test_the_wheel_holds_all_that_scoring_needs(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == [
        "semantic_scorer"
    ]

    def run(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    locate = "from semantic_scorer.locations import shipped; print(shipped('models'))"
    assert run("-c", locate).startswith(str(site))
    assert list(site.glob("semantic_scorer/_shipped/models/*.safetensors"))
    assert "108 answers" in run("-m", "semantic_scorer", "demo", "--mode", "strict")
    files = "--data", CASES, "--pred", PREDICTIONS, "--html", "page.html"
    assert "semantic" in run("-m", "semantic_scorer", "score", *files)
    assert (tmp_path / "page.html").exists()
