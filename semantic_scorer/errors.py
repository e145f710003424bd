"""The two ways in which a run can fail, each with its exit code."""


class ScorerError(Exception):
    """A failure whose message is written for the user."""

    exit_code = 2


class InputError(ScorerError):
    """A file or an option is wrong."""


class ResourceError(ScorerError):
    """A model, the network or the disk let the run down."""

    exit_code = 3
