"""Loading either tower of a SigLIP model."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
import transformers

from sitegen.errors import SitegenError


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Keeps the library quiet, and puts its many kinds of failure in one line."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        if transformers.AutoConfig.from_pretrained(model).model_type != "siglip":
            raise ValueError("it is not a SigLIP model of fixed resolution")
        yield
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        raise SitegenError(
            f"{model}: cannot load this picture model ({cause}). Check its name and the "
            "connection, or give --picture-model a folder that holds a SigLIP model."
        ) from error


def device() -> torch.device:
    """A GPU if torch finds one."""
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
