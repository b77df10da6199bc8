"""What FFmpeg does not tell about H.264 packets.

A packet is a series of units. In MP4 and Matroska each follows its length, and the stream's
header (`extradata`) lists the parameter sets; elsewhere, each follows a start code.
"""

from collections.abc import Iterator
from itertools import islice
from operator import length_hint
from typing import Any, Final

import av

_SLICE, _IDR_SLICE, _MESSAGES, _SEQUENCE, _PARAMETERS = 1, 5, 6, 7, 8  # Table 7-1 of H.264.
_ORIENTATION = 47  # A kind of message: annex D.
_NEW_HEADER: Final = "new_extradata"
_START_CODE = b"\0\0\1"


def starts_afresh(packet: "av.Packet[Any]", extradata: bytes | None) -> bool:
    """Whether a packet is an IDR picture. Other key pictures may lean on what came before."""
    return packet.is_keyframe and any(_units(bytes(packet), extradata, {_IDR_SLICE}))


def has_turn(data: bytes, extradata: bytes | None) -> bool:
    """Whether a picture's own data says to turn it, which browsers ignore."""
    messages = _units(data, extradata, {_MESSAGES})
    return any(_ORIENTATION in _message_kinds(unit) for unit in messages)


def changes_parameters(packet: "av.Packet[Any]", extradata: bytes | None) -> bool:
    """Whether a packet brings parameter sets other than the header's, which alone Apple reads."""
    header = extradata or b""
    if packet.has_sidedata(_NEW_HEADER) and bytes(packet.get_sidedata(_NEW_HEADER)) != header:
        return True
    units = _units(bytes(packet), extradata, {_SEQUENCE, _PARAMETERS})
    return any(unit.rstrip(b"\0") not in header for unit in units)


def slices_only(data: bytes, extradata: bytes | None) -> bytes:
    """A packet's picture, with start codes. The rest may hold captions, places or any text."""
    return b"".join(_START_CODE + unit for unit in _units(data, extradata, {_SLICE, _IDR_SLICE}))


def _length_bytes(extradata: bytes | None) -> int:
    """How many bytes give each unit's length; none where there are start codes."""
    return (extradata[4] & 3) + 1 if extradata and len(extradata) > 4 and extradata[0] == 1 else 0


def _units(data: bytes, extradata: bytes | None, kinds: set[int]) -> Iterator[bytes]:
    if width := _length_bytes(extradata):
        end = 0
        while (start := end + width) < len(data):
            end = start + int.from_bytes(data[end:start])
            if data[start] & 31 in kinds:
                yield data[start:end]
    else:
        yield from (unit for unit in data.split(_START_CODE)[1:] if unit and unit[0] & 31 in kinds)


def _message_kinds(unit: bytes) -> Iterator[int]:
    """Each message is its kind, its size and its content (section 7.3.2.3.1)."""
    rest = iter(unit[1:].replace(b"\0\0\3", b"\0\0"))

    def number() -> int:
        total = 0
        while (byte := next(rest, 0)) == 255:
            total += byte
        return total + byte

    while length_hint(rest) > 1:
        yield number()
        list(islice(rest, number()))  # Passes over the content.
