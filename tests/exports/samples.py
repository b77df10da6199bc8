"""A small summary whose exports can be worked out by hand."""

from dataclasses import replace

from sitegen.summary import (
    Chapter,
    Cue,
    Details,
    Keyframe,
    Reason,
    RemovedFrame,
    Shot,
    Source,
    Subtitles,
    Summary,
)

AWKWARD = '</script><b>Tom & "Jerry\'s"</b> --> città 夏'

HARBOUR = Summary(
    source=Source("harbour.mkv", 3725.5, 640, 360, 25.0),
    thumbnail_size=(320, 180),
    shots=(Shot(0.0, 9.4), Shot(9.4, 3725.5)),
    keyframes=(
        Keyframe(6.0, 0.0, 9.4, "thumbs/6.000.webp", 0, 1),
        Keyframe(9.4, 9.4, 65.25, "thumbs/9.400.webp", 2, None),
        Keyframe(3700.0, 65.25, 3725.5, "thumbs/3700.000.webp", 1, 1, "Launch"),
    ),
    removed=(RemovedFrame(0.5, 0.0, 1.0, Reason.BARS, "thumbs/0.500.webp"),),
    default_level=1,
    poster=2,
    details=Details(
        title="The harbour",
        description="A ship is launched.",
        date="1962-03-04",
        creator="Port Film Unit",
        rights="Public domain",
        extra={"Gauge": "16 mm"},
    ),
    subtitles=(Subtitles("it", (Cue(1.0, 2.5, "La città\nsi sveglia"),)),),
)

CHAPTERED = replace(
    HARBOUR,
    chapters=(Chapter(0, 60, "At the\nquay"), Chapter(60, 3710), Chapter(3710, 3725.5)),
)


def captioned(text):
    """HARBOUR with another caption on its last picture."""
    *others, last = HARBOUR.keyframes
    return replace(HARBOUR, keyframes=(*others, replace(last, caption=text)))
