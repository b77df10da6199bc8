"""What a withheld passage or a programme's edge takes with it."""

import pytest

from sitegen.curation.applying import apply_corrections
from sitegen.curation.corrections import Action, Correction
from sitegen.curation.passages import subtitles_between
from sitegen.curation.times import Moment
from sitegen.summary import Chapter, Cue, Subtitles
from tests.summaries import made_up_summary


def withholding(start, end, **changes):
    """Six shots of 2 s, with pictures at 1, 3, 5 and so on, and 25 frames a second."""
    row = Correction(Action.WITHHOLD, Moment(start, False), Moment(end, False))
    return apply_corrections(made_up_summary(6, **changes), [row]).summary


@pytest.mark.parametrize(("start", "is_shown"), [(3.02, False), (3.04, True)])
def test_the_frame_on_screen_as_a_passage_starts_is_withheld(start, is_shown):
    assert (3 in [each.time for each in withholding(start, 4).keyframes]) == is_shown


def test_a_chapter_that_starts_in_a_passage_loses_its_name():
    chapters = Chapter(0, 4, "Quay"), Chapter(4, 5, "A name"), Chapter(5, 12, "The witness")
    assert withholding(3, 6, chapters=chapters).chapters == (Chapter(0, 6, "Quay"), Chapter(6, 12))


def test_a_programme_has_no_cue_that_runs_well_into_its_neighbours():
    cues = Cue(8, 11, "before"), Cue(9.5, 13, "first"), Cue(17, 20.5, "last"), Cue(19, 22, "after")
    own = subtitles_between(Subtitles("en", cues), 10, 20).cues
    assert own == (Cue(0, 3, "first"), Cue(7, 10, "last"))
