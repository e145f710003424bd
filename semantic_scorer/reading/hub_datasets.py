"""Fetch a file of a dataset on the Hugging Face Hub."""

import re
from pathlib import Path
from urllib.parse import unquote

from semantic_scorer.errors import InputError, ResourceError

_ADDRESS = re.compile(
    r"hf://datasets/(?P<repo>[^/@]+/[^/@]+)"
    r"(?:@(?P<revision>refs/(?:convert|pr)/[^/]+|[^/]+))?(?:/(?P<file>.*))?"
)
_DATA_FILE = re.compile(r"\.(?:csv|tsv|jsonl|json|parquet|xlsx)(?:\.gz)?\Z")


def download(address: str) -> Path:
    """The file's place in the hub's cache. A dataset with one data file needs no file name."""
    from huggingface_hub import errors, hf_hub_download, list_repo_files

    parts = _ADDRESS.fullmatch(address)
    if parts is None:
        raise InputError(f"{address}: write it as hf://datasets/OWNER/NAME[@REVISION]/FILE.")
    repo, revision = parts["repo"], unquote(parts["revision"] or "main")
    try:
        files = [parts["file"]]
        if not parts["file"]:
            listed = list_repo_files(repo, repo_type="dataset", revision=revision)
            files = list(filter(_DATA_FILE.search, listed))
        if len(files) == 1:
            return Path(hf_hub_download(repo, files[0], repo_type="dataset", revision=revision))
    except (
        errors.HFValidationError,
        errors.RemoteEntryNotFoundError,
        errors.RepositoryNotFoundError,
        errors.RevisionNotFoundError,
    ) as error:
        raise InputError(
            f"{address}: no such dataset, revision or file. A private one needs `hf auth login`."
        ) from error
    except Exception as error:  # The hub's errors share no base: HTTP, socket, disk and its own.
        cause = str(error).strip().partition("\n")[0] or repr(error)
        raise ResourceError(f"{address}: could not be downloaded: {cause}") from error
    raise InputError(
        f"{address}: add a file to the address. Its data files: {', '.join(files) or 'none'}."
    )
