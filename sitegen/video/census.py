"""What a pass learns of the whole video, where the first picture and the header may mislead."""

from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import prod

from sitegen.video.combs import Votes
from sitegen.video.picture import PictureForm, Size
from sitegen.video.probe import Probe

_LEAST_SHARE = 0.1  # Of the time. A size that is shown for less does not set the frame.
_PAUSE = 3  # A frame that lasts this many times the median is held, and says nothing of the rate.
_USUAL_RATES = [Fraction(rate * 1000, 1001) for rate in (24, 30, 60)] + [24, 25, 30, 50, 60]


class Misjudged(Exception):
    """The pass has to start again, with these facts."""

    def __init__(self, facts: Probe) -> None:
        self.facts = facts


class Census:
    def __init__(self, facts: Probe) -> None:
        self.votes = Votes()
        self._facts, self._time = facts, 0.0
        self._forms: list[PictureForm] = []
        self._starts: list[float] = []
        self._lengths: Counter[float] = Counter()

    def add(self, form: PictureForm, seconds: float) -> None:
        if not self._forms or form is not self._forms[-1]:
            self._forms.append(form)
            self._starts.append(self._time)
        self._time += seconds
        self._lengths[round(seconds, 5)] += 1

    def check(self, is_last: bool = False) -> None:
        """Raise Misjudged if the pictures so far call for another frame, or for deinterlacing.

        Each new start has to get twice as far before the next, which bounds the work.
        """
        facts = self._facts
        if self._time <= facts.checked_until * (1 if is_last else 2):
            return
        shown: defaultdict[Size, float] = defaultdict(float)
        for form, (start, end) in zip(
            self._forms, pairwise([*self._starts, self._time]), strict=True
        ):
            shown[form.square_size] += end - start
        least = min(_LEAST_SHARE * self._time, max(shown.values()))
        lasting = [form for form in self._forms if shown[form.square_size] >= least]
        form = max(lasting, key=lambda form: prod(form.square_size))
        combed = facts.combed or self.votes.say_interlaced
        if (form.square_size, combed) != (facts.form.square_size, facts.combed):
            raise Misjudged(replace(facts, form=form, combed=combed, checked_until=self._time))

    @property
    def frame_rate(self) -> float:
        """The mean rate, or if within 1% the stated one, its film's (telecine) or a usual one."""
        lengths, stated = sorted(self._lengths.elements()), self._facts.frame_rate
        moving = [each for each in lengths if each < _PAUSE * lengths[len(lengths) // 2]]
        if not moving:
            return float(stated)
        mean = len(moving) / sum(moving)
        usual = min(_USUAL_RATES, key=lambda rate: abs(rate - mean))
        near = (
            float(rate) for rate in (stated, stated * 4 / 5, usual) if abs(rate / mean - 1) < 0.01
        )
        return next(near, round(mean, 3))
