"""Answer the output of `semantic-scorer prompts` with a small local model, unedited.

semantic-scorer prompts --data CASES.csv --out prompts.jsonl
python scripts/answer_with_small_model.py prompts.jsonl answers.jsonl
"""

import json
from pathlib import Path

import click

BATCH = 36


@click.command()
@click.argument("prompts", type=click.Path(exists=True, path_type=Path))
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--model", "name", default="HuggingFaceTB/SmolLM2-135M-Instruct", show_default=True)
@click.option("--max-tokens", default=100, show_default=True)
def main(prompts: Path, out: Path, name: str, max_tokens: int) -> None:
    import torch
    from transformers import pipeline, set_seed

    set_seed(0)
    rows = [json.loads(line) for line in prompts.read_text(encoding="utf-8").splitlines()]
    generate = pipeline("text-generation", model=name, dtype=torch.float32)
    replies = generate(
        [[{"role": "user", "content": row["prompt"]}] for row in rows],
        batch_size=BATCH,
        max_new_tokens=max_tokens,
        do_sample=True,
        temperature=0.6,
    )
    with out.open("w", encoding="utf-8") as file:
        for row, reply in zip(rows, replies, strict=True):
            answer = reply[0]["generated_text"][-1]["content"]
            print(json.dumps({"case_id": row["case_id"], "model_output": answer}), file=file)


if __name__ == "__main__":
    main()
