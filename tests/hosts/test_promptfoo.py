import json
import sys

from semantic_scorer.records import MODES

FILES = {
    "rubric.py": "from semantic_scorer.plugins.promptfoo import generate_tests, get_assert",
    "model.cjs": """
module.exports = class {
  id = () => "mock";
  callApi = async (prompt) => ({ output: require("./replies.json")[prompt] });
};
""",
    "promptfooconfig.yaml": """
prompts: ["{{prompt}}"]
providers: [file://model.cjs]
tests:
  - path: file://rubric.py:generate_tests
    config: &options { data: cases.csv, cache: false }
defaultTest:
  assert:
    - { type: python, value: file://rubric.py, config: *options }
""",
}
SOME_TESTS_FAILED = 100


def test_assertion_scores_as_the_command_line_does(workspace, expected):
    for name, text in FILES.items():
        (workspace.folder / name).write_text(text)
    workspace.run(
        *("promptfoo", "eval", "--no-cache", "--no-share", "--output", "promptfoo.json"),
        status=SOME_TESTS_FAILED,
        PROMPTFOO_CONFIG_DIR=str(workspace.folder / "promptfoo"),
        PROMPTFOO_PYTHON=sys.executable,
    )
    rows = json.loads((workspace.folder / "promptfoo.json").read_bytes())["results"]["results"]
    rows.sort(key=lambda row: row["testIdx"])
    for row, result in zip(rows, expected["results"], strict=True):
        assert row["response"]["output"] == result["model_output"]
        assert round(100 * row["score"], 2) == result["semantic"]["score"]
        for mode in MODES:
            assert round(row["namedScores"][mode], 2) == result[mode]["score"]
    assert [row["success"] for row in rows] == [True, True, False, False, False]
    assert workspace.report(pred="promptfoo.json")["summary"] == expected["summary"]
