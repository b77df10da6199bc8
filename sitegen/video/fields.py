"""Making interlaced pictures progressive."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby

from sitegen.video.filters import Filter, FilterChain
from sitegen.video.picture import Picture

_DEINTERLACE = ("bwdif", "mode=send_frame:deint=interlaced")
# Captures of analogue tape are often interlaced without saying so.
_TAPE_LINES = {480, 486, 576}
_SMALLEST_DEINTERLACED = 8  # Pixels a side: the filter fails on less.


def progressive(pictures: Iterable[Picture], combed: bool) -> Iterator[Picture]:
    """Where the video is known to be `combed` without saying so, each frame is examined."""
    interlaced = False

    def treatment(picture: Picture) -> tuple[object, list[Filter]]:
        nonlocal interlaced
        form, interlaced = picture.form, interlaced or picture.frame.interlaced_frame
        if picture.is_film or min(form.stored_size) < _SMALLEST_DEINTERLACED:
            return form, []
        if interlaced:
            return form, [_DEINTERLACE]
        if combed or (form.square_size[1] in _TAPE_LINES and not form.hdr):
            return form, [("idet", "intl_thres=1.2"), _DEINTERLACE]
        return form, []

    for (_, filters), run in groupby(pictures, treatment):
        yield from _filtered(run, filters)


def on_its_own(picture: Picture) -> Picture:
    """The picture with no trace of its neighbours, on which deinterlacing draws."""
    if picture.woven is None:
        return picture
    alone = replace(picture, frame=picture.woven)
    return next(_filtered([alone], [("bwdif", "mode=send_frame:deint=all")]))


def _filtered(pictures: Iterable[Picture], filters: list[Filter]) -> Iterator[Picture]:
    if not filters:
        yield from pictures
        return
    waiting: deque[Picture] = deque()
    filtering = None
    for picture in chain(pictures, [None]):
        if picture:
            waiting.append(picture)
        filtering = filtering or FilterChain(waiting[0].frame, filters)
        for frame in filtering.push(picture.frame if picture else None):
            source = waiting.popleft()
            yield Picture(frame, source.form, source.start, source.end, woven=source.frame)
