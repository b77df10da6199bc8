"""The one kind of failure that is the user's to mend, and the wording of any other."""

from pathlib import Path


class SitegenError(Exception):
    """Bad input. The message is one line: the file, the cause and what to do next."""


def explain(subject: object, error: BaseException) -> str:
    """Any failure as one line that says what to do next."""
    import traceback

    if isinstance(error, SitegenError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"{subject}: out of memory. Build again with fewer --jobs."
    if isinstance(error, OSError):
        file = error.filename2 or error.filename  # Of a copy's two files, the one being written.
        where = f" ({file})" if file else ""
        advice = "Check the disk's free space"
        if isinstance(error, PermissionError | NotADirectoryError | FileExistsError):
            advice = "Check its path and permissions, close any program that has it open"
        return f"{subject}: {error.strerror or error}{where}. {advice}, and try again."
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    for frame in traceback.extract_tb(error.__traceback__)[-1:]:
        cause += f", at {Path(frame.filename).name}:{frame.lineno}"
    return f"{subject}: unexpected error ({cause}). Please report this as a fault in sitegen."
