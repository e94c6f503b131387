"""The one exception that grouper raises on purpose, and the wording of any that reaches a user."""

from pathlib import Path


class GrouperError(ValueError):
    """Input that grouper cannot use. The message is one line and states the cause."""


def explain(error: BaseException, subject: Path | None = None) -> str:
    """The cause in one line. It names the file at fault, unless that is `subject`."""
    cause = str(error)
    if isinstance(error, MemoryError):
        cause = "there is not enough memory for it"
    elif isinstance(error, OSError) and error.strerror:
        other = error.filename and str(error.filename) != str(subject)
        cause = f"{error.filename}: {error.strerror.lower()}" if other else error.strerror.lower()
    elif not isinstance(error, GrouperError | OSError):
        cause = f"grouper itself failed here ({type(error).__name__}: {cause})"
    return " ".join(cause.splitlines())
