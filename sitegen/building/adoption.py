"""Doubts about adopted pages, whose ledger cannot say what was decided for them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sitegen.building.steps import Step
from sitegen.curation.applying import (
    apply_corrections,
    doubtful_hides,
    rows_without_picture,
    shots_without_picture,
)
from sitegen.curation.corrections import Action
from sitegen.project.options import Options
from sitegen.settings import Recognition
from sitegen.store.cache import pictures_of
from sitegen.store.findings import Basis
from sitegen.store.ledger import Ledger
from sitegen.store.records import Inherited, Item
from sitegen.summary import VIDEO_FILE, Summary


def with_hides_checked(step: Step, ledger: Ledger) -> Step:
    """Without its master, a page cannot tell a mistyped `hide` from one that it has obeyed."""
    items, doubts = [], list(step.doubts)
    for item in step.wanted.items:
        inherited, made = item.inherited, step.video.known.made.get(item.id)
        unchecked = inherited and inherited.hides and item.published and not step.video.source
        if unchecked and inherited and made and (basis := ledger.basis(made.basis)):
            rows = doubtful_hides(basis.summary, item.corrections, inherited.hides or 0)
            doubts += (
                f"{row.where} would hide nothing, as no picture on the page has that time. Write "
                "the time that the page shows or, if that picture is hidden already, give --accept."
                for row in rows
                if row not in inherited.obeyed
            )
            item = replace(item, inherited=replace(inherited, obeyed=tuple(rows)))
        items.append(item)
    return replace(step, wanted=replace(step.wanted, items=tuple(items)), doubts=tuple(doubts))


def adoption_doubts(basis: Basis, old: Basis | None, item: Item, options: Options) -> Iterator[str]:
    """What a new analysis would show that an adopted page may have kept back, or would lose."""
    inherited, page = item.inherited or Inherited(), old and old.page
    shown = pictures_of(apply_corrections(basis.summary, item.corrections).summary).values()
    if inherited.hides != 0 and (not page or _may_restore(shown, page, item, inherited.hides)):
        yield (
            "its page would gain pictures, which an earlier build may have hidden. "
            "Give that build's --corrections, or --accept."
        )
    elif not item.corrections and (
        inherited.corrected or (page and any(k.caption for k in page.keyframes))
    ):
        yield "its corrections would be dropped. Give --corrections, or --accept."
    if page and page.video != VIDEO_FILE and not item.hosted_at:
        yield "it was hosted elsewhere, and would get a copy here. Give --video-url, or --accept."
    if page and not _recognised_in(page).issubset(options.recognition.kinds):
        kinds = ",".join(sorted(_recognised_in(page)))
        yield f"what was recognised in it would be dropped. Give --recognise {kinds}, or --accept."
    had_text = not inherited.fingerprint and page and (page.subtitles or page.chapters)
    if (basis.subtitles or basis.chapters) and not (had_text or options.leave_embedded):
        yield (
            "the subtitles or chapters inside its master, which were left out before, would be "
            "published. Give --accept, or --leave-embedded."
        )


def _recognised_in(page: Summary) -> set[Recognition]:
    found = {
        Recognition.SPEECH: any(track.automatic for track in page.subtitles),
        Recognition.TEXT: bool(page.screen_text),
        Recognition.PICTURES: any(page.looks),
    }
    return {kind for kind, is_there in found.items() if is_there}


def _may_restore(shown: Iterable[float], page: Summary, item: Item, hides: int | None) -> bool:
    """Whether any of those pictures may be one that so many rows hid from the page."""
    gained = set(shown).difference(pictures_of(page).values())
    spent = sum(row.action is Action.HIDE for row in rows_without_picture(page, item.corrections))
    bare = shots_without_picture(page)
    in_bare_shot = any(shot.start <= at < shot.end for shot in bare for at in gained)
    return in_bare_shot or bool(gained and (hides is None or spent < hides))
