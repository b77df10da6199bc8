"""Loading a Whisper model in CTranslate2's form, converting it first if it is in Transformers'."""

import shutil
from pathlib import Path

from faster_whisper import WhisperModel
from filelock import FileLock
from huggingface_hub import snapshot_download

from sitegen.errors import SitegenError
from sitegen.store.digests import digest

_WEIGHTS = "model.bin"  # Only CTranslate2 gives its weights this name.


def load_whisper(model: str, folder: Path, threads: int) -> WhisperModel:
    """`model` is a folder, or a name on Hugging Face. A conversion is kept under `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return WhisperModel(str(_ready(model, folder)), compute_type="auto", cpu_threads=threads)
    except MemoryError:
        raise
    except Exception as error:  # The libraries share no class of error.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise SitegenError(
            f"{model}: this speech model cannot be loaded ({cause}). Check its name and the"
            " connection, or give a folder that holds a Whisper model."
        ) from error


def _ready(model: str, folder: Path) -> Path:
    """The folder that CTranslate2 can load. Once there is a conversion, no network is needed."""
    converted = folder / f"whisper-{_version(model)}"
    with FileLock(converted.with_suffix(".lock")):
        if converted.exists():
            return converted
        source = Path(model)
        if source.is_absolute() and not source.is_dir():
            raise FileNotFoundError("there is no such folder")
        if not source.is_dir():
            source = Path(snapshot_download(model, allow_patterns=["*.json", "*.txt", _WEIGHTS]))
        if (source / _WEIGHTS).exists():
            return source
        # Only a whole conversion gets the name. What a killed one left is cleared away.
        unfinished = converted.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        _convert(model, unfinished)
        return unfinished.rename(converted)


def _version(model: str) -> str:
    """Changes when the files in a model's folder do."""
    if not Path(model).is_dir():
        return digest(model)
    files = sorted(path for path in Path(model).resolve().iterdir() if path.is_file())
    return digest([(path, path.stat().st_size, path.stat().st_mtime_ns) for path in files])


def _convert(model: str, target: Path) -> None:
    # These take seconds to import, and most builds find the conversion done.
    import transformers
    from ctranslate2.converters import TransformersConverter

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    TransformersConverter(model).convert(str(target), quantization="int8")
    transformers.AutoTokenizer.from_pretrained(model).save_pretrained(target)
    transformers.AutoFeatureExtractor.from_pretrained(model).save_pretrained(target)
