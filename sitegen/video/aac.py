"""Blanking the text that AAC packets can carry beside their sound."""

_DATA, _FILL = 4, 6  # Kinds of element: table 4.85 of ISO/IEC 14496-3.
_ADTS_SYNC = 0xFFF


def without_notes(packet: bytes) -> bytes:
    """The packet, with zeros in the data and fill elements that come before its sound.

    Encoders put their names there. What follows the sound cannot be found without decoding it.
    """
    if not packet or packet[0] >> 5 < _DATA:  # Nearly all begin with their sound.
        return packet
    bits, length, place = int.from_bytes(packet), 8 * len(packet), 0

    def read(count: int) -> int:
        nonlocal place
        place += count
        return bits >> (length - place) & ((1 << count) - 1) if place <= length else 0

    has_header, lacks_checksum = read(12) == _ADTS_SYNC, read(4) & 1
    place = (56 if lacks_checksum else 72) if has_header else 0
    while (kind := read(3)) in (_DATA, _FILL):
        if kind == _FILL:
            size = read(4)
            size += read(8) - 1 if size == 15 else 0
        else:
            is_aligned, size = read(5) & 1, read(8)
            size += read(8) if size == 255 else 0
            place += -place % 8 if is_aligned else 0
        if content := read(8 * size):
            bits ^= content << (length - place)
    return bits.to_bytes(len(packet))
