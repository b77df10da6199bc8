"""Making a progressive picture a plain one: upright, of one size, 8-bit 4:2:0 and SDR."""

from fractions import Fraction

from av.video.frame import VideoFrame

from sitegen.video.filters import Filter, FilterChain
from sitegen.video.picture import (
    BT470,
    BT601,
    BT709,
    LONGEST_WEB_SIDE,
    Orientation,
    Picture,
    PictureForm,
    Size,
    scaled,
)
from sitegen.video.stills import Display

_TURNS: dict[int, list[Filter]] = {
    0: [],
    1: [("transpose", "cclock")],
    2: [("hflip", ""), ("vflip", "")],
    3: [("transpose", "clock")],
}


def plain_display(form: PictureForm, orientation: Orientation, max_lines: int) -> Display:
    """Its size is even, as 4:2:0 needs, and has no more lines than the source."""
    size = orientation.turned(form.square_size)
    width, height = scaled(size, min(1, max_lines / min(size), LONGEST_WEB_SIDE / max(size)))
    matrix = BT601 if form.matrix in (BT470, BT601) and not form.hdr else BT709
    return Display((_even(width), _even(height)), matrix)


class Fitter:
    """Gives each picture as `display` describes it. Asked twice for one, it works once.

    Wide pixels stay wide, as `form` has them: more columns would cost time and add nothing.
    """

    def __init__(self, form: PictureForm, orientation: Orientation, display: Display) -> None:
        self.display, self._orientation = display, orientation
        width, height = orientation.turned(display.size)
        self._columns = min(width, _even(form.stored_size[0]))
        self.size = orientation.turned((self._columns, height))
        self.pixel_aspect = Fraction(display.size[0] * self.size[1], display.size[1] * self.size[0])
        self._chain: tuple[tuple[PictureForm, str], FilterChain] | None = None
        self._latest: tuple[Picture, VideoFrame] | None = None

    def fit(self, picture: Picture) -> VideoFrame:
        if self._latest is None or self._latest[0] is not picture:
            frame = picture.frame
            stored = picture.form, frame.format.name
            if self._chain is None or self._chain[0] != stored:
                self._chain = stored, FilterChain(frame, self._filters(picture.form))
            self._latest = picture, self._chain[1].convert(frame)
        return self._latest[1]

    def _filters(self, form: PictureForm) -> list[Filter]:
        display, orientation = self.display, self._orientation
        shown = orientation.turned(display.size)
        width, height = _inside(form.square_size, shown)
        width, frame_size = _even(width * self._columns // shown[0]), (self._columns, shown[1])
        scale = f"{width}:{height}:flags=bicubic:in_color_matrix={form.matrix}"
        scale += f":out_color_matrix={display.matrix}:out_range=tv"
        if form.hdr:
            scale += ":out_transfer=bt709:out_primaries=bt709:intent=relative_colorimetric"
        filters = [("crop", f"iw:ih-{form.blanking}:0:{form.blanking}")] if form.blanking else []
        filters += [("scale", scale), ("format", "yuv420p")]
        if (width, height) != frame_size:
            filters += [("pad", f"{frame_size[0]}:{frame_size[1]}:-1:-1")]
        if orientation.mirrored:
            filters += [("hflip", "")]
        return [*filters, *_TURNS[orientation.quarter_turns], ("setsar", "1")]


def _even(side: int) -> int:
    return max(2, side - side % 2)


def _inside(size: Size, frame_size: Size) -> Size:
    """The largest picture of this shape in the frame; the whole frame if it nearly fits."""
    across, down = frame_size[0] / size[0], frame_size[1] / size[1]
    return frame_size if abs(across / down - 1) < 0.03 else scaled(size, min(across, down), 2)
