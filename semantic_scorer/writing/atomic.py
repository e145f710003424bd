"""Write a file whole or not at all, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from semantic_scorer.errors import InputError, ResourceError
from semantic_scorer.reading.text import Source


def check_outputs(outputs: Iterable[Source | None], inputs: Iterable[Source | None]) -> None:
    """Refuse, before any work is done, an output that cannot or must not be written."""
    taken = [Path(path) for path in inputs if path]
    for path in (Path(output) for output in outputs if output):
        if path.is_dir():
            raise InputError(f"{path}: this is a folder. Name a file to write.")
        for other in taken:
            linked = path.is_file() and other.exists() and path.samefile(other)
            if linked or path.resolve() == other.resolve():
                raise InputError(
                    f"{path}: writing here would overwrite {other}. Name another file."
                )
        taken.append(path)


@contextmanager
def atomic_write(path: Source, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A text file that takes the place of `path` only if the block ends without an error."""
    # A device or a pipe, such as /dev/stdout, is written to and must not be replaced.
    direct = Path(path).exists() and not Path(path).is_file()
    target = Path(path) if direct else Path(path).resolve()
    draft = target if direct else target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        file = draft.open("w", encoding=encoding, errors="replace", newline="")
        try:
            with file:
                yield file
                if not direct:
                    file.flush()
                    os.fsync(file.fileno())
            if not direct:
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
        finally:
            if not direct:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise ResourceError(f"{path}: cannot be written: {error.strerror}.") from error


def write_together(outputs: Iterable[tuple[Source | None, Callable[[TextIO], object]]]) -> None:
    """Call each writer whose path is given. No file is replaced until all are written in full."""
    with ExitStack() as drafts:
        for path, write in outputs:
            if path:
                file = drafts.enter_context(atomic_write(path))
                write(file)
                # A full disk must show now, while the other files are still drafts.
                file.flush()
