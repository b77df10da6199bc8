"""What a decoded frame needs in order to look right: its shape, its turn and its colours."""

import struct
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from av.video.frame import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, ColorTrc

Size = tuple[int, int]

# The matrices as ITU-T H.273 numbers them, and so as frames are tagged.
BT709, BT470, BT601 = 1, 5, 6
_KNOWN_MATRICES = {BT709, 4, BT470, BT601, 7, 9}
LONGEST_WEB_SIDE = 4096  # Phones decode nothing wider.
_LARGEST_SD = (1024, 576)
_IMX_SIZES, _IMX_BLANKING = {(720, 608), (720, 512)}, 32
_MOST_STRETCH = 4  # A pixel any further from square is a damaged tag.


@dataclass(frozen=True)
class PictureForm:
    """How frames are stored. It may change in the middle of a stream."""

    stored_size: Size
    pixel_format: str
    pixel_aspect: Fraction
    matrix: int
    full_range: bool
    hdr: bool
    blanking: int = 0
    """Lines at the top that hold timecode and teletext, and are not to be shown."""

    @property
    def square_size(self) -> Size:
        """The size with square pixels, before any turn."""
        width, height = self.stored_size
        return max(1, round(width * self.pixel_aspect)), height - self.blanking


@dataclass(frozen=True, eq=False)
class Picture:
    """A decoded frame, and when it is shown by the clock."""

    frame: VideoFrame
    form: PictureForm
    start: float
    end: float
    woven: VideoFrame | None = None
    """The frame as it was decoded, if it has been deinterlaced since."""
    is_film: bool = False
    """Whether it is a whole frame of film, whatever its flags say."""


@dataclass(frozen=True)
class Orientation:
    """How to stand a stored picture upright: mirror it, then turn it anticlockwise."""

    quarter_turns: int = 0
    mirrored: bool = False

    def turned(self, size: Size) -> Size:
        return (size[1], size[0]) if self.quarter_turns % 2 else size


def form_of(frame: VideoFrame, pixel_aspect: Fraction | None) -> PictureForm:
    is_imx = (frame.width, frame.height) in _IMX_SIZES and "422" in frame.format.name
    blanking, matrix = _IMX_BLANKING * is_imx, frame.colorspace
    lines = frame.height - blanking
    if matrix not in _KNOWN_MATRICES or frame.format.is_rgb:
        # Players go by the size, where FFmpeg would take every untagged picture for SD.
        is_sd = frame.width <= _LARGEST_SD[0] and lines <= _LARGEST_SD[1]
        matrix = BT601 if is_sd else BT709
    if not pixel_aspect or not 1 / _MOST_STRETCH <= pixel_aspect <= _MOST_STRETCH:
        pixel_aspect = Fraction(1)
    if is_imx and frame.width * pixel_aspect / frame.height in (Fraction(4, 3), Fraction(16, 9)):
        pixel_aspect *= Fraction(lines, frame.height)  # That is the shape of what is shown.
    return PictureForm(
        stored_size=(frame.width, frame.height),
        pixel_format=frame.format.name,
        pixel_aspect=pixel_aspect,
        matrix=matrix,
        full_range=frame.color_range == ColorRange.JPEG,
        hdr=frame.color_trc in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67),
        blanking=blanking,
    )


def orientation_of(frame: VideoFrame) -> Orientation:
    display_matrix = frame.side_data.get("DISPLAYMATRIX")
    if display_matrix is None:
        return Orientation()
    a, b, _, c, d = struct.unpack_from("=5i", bytes(display_matrix))
    mirrored = a * d < b * c
    # The angle is that of the x axis, which a mirror has already turned half-way round.
    return Orientation((round(frame.rotation / 90) + 2 * mirrored) % 4, mirrored)


def rows_of(plane: VideoPlane) -> np.ndarray:
    """The plane's own bytes, a row for each line, with any padding at their ends."""
    return np.frombuffer(memoryview(plane), np.uint8).reshape(-1, abs(plane.line_size))


def scaled(size: Size, factor: float, multiple: int = 1) -> Size:
    width, height = (max(1, round(side * factor / multiple)) * multiple for side in size)
    return width, height


def fitted(size: Size, longest_side: int) -> Size:
    """The size shrunk, if need be, to `longest_side`."""
    return scaled(size, min(1, longest_side / max(size)))
