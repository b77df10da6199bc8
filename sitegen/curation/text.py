"""Text from the files that curators write."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from anyascii import anyascii

from sitegen.errors import SitegenError

# What spreadsheets and subtitle editors save. Fewer candidates mean fewer wrong guesses.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "mac-roman"),
    *("cp874", "cp932", "cp949", "gb18030", "big5"),
    *(f"cp{page}" for page in range(1250, 1258)),
)
LONGEST_SLUG = 64
WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
CONTROL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")


@dataclass(frozen=True)
class Text:
    """`guessed` names the encoding if it is an old one, which can be told only by guessing."""

    text: str
    guessed: str = ""


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise SitegenError(f"{path}: {error.strerror}. Check its name and permissions.") from error


def read_text(path: Path, encoding: str | None = None, ignoring: bytes = b"") -> Text:
    """The file's text, with "\\n" ending its lines. `encoding` is for files not in Unicode.

    `ignoring` is a pattern for what is not words, and would mislead the guess.
    """
    import chardet

    data = read_bytes(path)
    words = re.sub(ignoring, b"", data) if ignoring else data
    found = chardet.detect(words, max_bytes=len(data) + 1, include_encodings=ENCODINGS)["encoding"]
    old = found is not None and not found.lower().startswith("utf") and not data.isascii()
    try:
        text = data.decode((old and encoding) or found or "utf-8")
    except UnicodeError as error:
        raise SitegenError(f"{path}: this is not readable text. Save it as UTF-8.") from error
    return Text(re.sub(r"\r+\n|\r", "\n", text), found if found and old and not encoding else "")


def guess_warning(path: Path, guessed: str) -> str:
    return (
        f"{path}: its encoding was guessed to be {guessed}. "
        "If letters look wrong, save it as UTF-8, or give --encoding."
    )


def tidy(text: str) -> str:
    """The text with composed accents, plain spaces, and no control codes or surrounding space."""
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    return unicodedata.normalize("NFC", CONTROL_CODES.sub("", text)).strip()


def fold(text: str) -> str:
    """A key that is the same in any letter case and Unicode form."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def slug(text: str) -> str:
    """Lower-case ASCII words and hyphens: "1962/Été à Nice" gives "1962-ete-a-nice"."""
    text = "-".join(re.findall(r"[a-z0-9]+", anyascii(text).lower().replace("'", "")))
    if len(text) > LONGEST_SLUG:
        # Long names tend to differ at their ends, as in "..., part 2".
        half = LONGEST_SLUG // 2 - 1
        text = f"{text[:half].strip('-')}-{text[-half:].strip('-')}"
    return f"{text}-video" if WINDOWS_DEVICE.fullmatch(text) else text or "video"
