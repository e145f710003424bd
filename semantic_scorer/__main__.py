from semantic_scorer.cli import main

if __name__ == "__main__":
    main(prog_name="semantic-scorer")
