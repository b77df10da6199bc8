"""Which of a master's sound tracks and channels go into the copy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from av.audio.layout import AudioLayout
from av.audio.stream import AudioStream
from av.stream import Disposition
from av.video.stream import VideoStream

from sitegen.video.listening import Channel, Heard, Holds, is_readable, listen
from sitegen.video.opening import open_film

_SIDE_TRACKS = Disposition.comment | Disposition.visual_impaired
_SURROUND_CHANNELS = 6
_CENTRE, _BASS = 2, 3
_CLEAR_DB = -35  # A programme this loud is not a trace of another track.
_CROSSTALK_DB = 30


@dataclass(frozen=True)
class TrackChoice:
    streams: tuple[AudioStream, ...] = ()
    """None, one, or the left and the right of a pair of mono tracks."""
    channels: tuple[int, ...] = ()
    """The one or two channels to take from a single track. Without them, all are mixed down."""
    warnings: tuple[str, ...] = ()

    @property
    def front(self) -> list[Channel]:
        """The channels that would be heard as left and right, or as mono."""
        return [
            (stream.index, number)
            for stream in self.streams
            for number in self.channels or range(min(2, stream.codec_context.channels))
        ]


def choose_tracks(path: Path, film: VideoStream) -> TrackChoice:
    """The main track, unless others hold more. Only a file that offers a choice is listened to."""
    tracks = list(film.container.streams.audio)
    readable = sorted(filter(is_readable, tracks), key=_prominence, reverse=True)
    if not readable:
        warnings = ("The sound cannot be decoded, so the copy is silent.",) if tracks else ()
        return TrackChoice(warnings=warnings)
    choice = _usual(readable[0], readable)
    if len(readable) > 1 or readable[0].codec_context.channels > 2:
        choice = _by_ear(path, choice, readable)
    return replace(choice, warnings=_left_out(choice, tracks))


def has_separate_channels(layout: AudioLayout) -> bool:
    """Whether the channels are a recorder's tracks, which would jar if mixed down together."""
    count = layout.nb_channels
    return layout.name == f"{count} channels" and count > 2 and count != _SURROUND_CHANNELS


def _prominence(track: AudioStream) -> tuple[bool, bool]:
    return not track.disposition & _SIDE_TRACKS, bool(track.disposition & Disposition.default)


def _usual(main: AudioStream, tracks: Sequence[AudioStream]) -> TrackChoice:
    """A track as its layout describes it, with its twin if stereo is stored as two mono tracks."""
    codec = main.codec_context
    if has_separate_channels(codec.layout):
        return TrackChoice((main,), (0, 1))
    twins = [
        track
        for track in [track for track in tracks if track.index > main.index][:1]
        if codec.channels == track.codec_context.channels == 1
        and (track.language, track.codec_context.name) == (main.language, codec.name)
        and not track.disposition & _SIDE_TRACKS
    ]
    return TrackChoice((main, *twins))


def _by_ear(path: Path, usual: TrackChoice, tracks: Sequence[AudioStream]) -> TrackChoice:
    heard: Mapping[Channel, Heard] = {}
    with open_film(path, late_sound=True) as film:
        for heard in listen(film):
            front = [heard.get(channel, Heard()) for channel in usual.front]
            if all(each.holds is Holds.PROGRAMME and each.level_db > _CLEAR_DB for each in front):
                return usual
    worthy = _worthiest(heard)
    holding = [track for track in tracks if any(index == track.index for index, _ in worthy)]
    if not holding:
        return usual
    main = holding[0]
    numbers = sorted(number for index, number in worthy if index == main.index)
    choice = _usual(main, holding)
    # A film's dialogue may be all in the centre; a recorder's second pair is centre and bass.
    is_mix = numbers[0] < _CENTRE or (numbers[0] == _CENTRE and _BASS not in numbers)
    if choice.channels or not is_mix:
        return TrackChoice((main,), tuple(numbers[:2]))
    return choice


def _worthiest(heard: Mapping[Channel, Heard]) -> set[Channel]:
    """The channels that hold the best kind of sound there is, but for faint traces of it."""
    best = max((each.holds for each in heard.values()), default=Holds.SILENCE)
    if best is Holds.SILENCE:
        return set()
    levels = {channel: each.level_db for channel, each in heard.items() if each.holds is best}
    least = min(max(levels.values()) - _CROSSTALK_DB, _CLEAR_DB)
    return {channel for channel, level in levels.items() if level > least}


def _left_out(choice: TrackChoice, tracks: Sequence[AudioStream]) -> tuple[str, ...]:
    names = {track: f"{number}{_language(track)}" for number, track in enumerate(tracks, 1)}
    warnings = []
    if others := [name for track, name in names.items() if track not in choice.streams]:
        kept = _listed("track", [names[track] for track in choice.streams])
        warnings.append(f"The copy has sound {kept}; it leaves out {_listed('track', others)}.")
    if choice.channels:
        count = choice.streams[0].codec_context.channels
        kept = _listed("channel", [str(number + 1) for number in choice.channels])
        warnings.append(f"The sound has {count} channels; the copy has {kept}.")
    return tuple(warnings)


def _listed(noun: str, names: Sequence[str]) -> str:
    if len(names) == 1:
        return f"{noun} {names[0]}"
    return f"{noun}s {', '.join(names[:-1])} and {names[-1]}"


def _language(track: AudioStream) -> str:
    # Warnings are published, and the tag may hold any text: only a language code is passed on.
    code = track.language or "und"
    return f" ({code})" if code != "und" and len(code) <= 3 and code.isalpha() else ""
