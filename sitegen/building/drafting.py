"""Working out a master's pages in memory."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sitegen.building import recipes
from sitegen.building.adoption import adoption_doubts
from sitegen.building.revising import (
    revise,
    with_embedded,
    with_sound_rows,
    with_subtitle_files,
    with_subtitles,
)
from sitegen.building.survey import Survey
from sitegen.curation.corrections import Action
from sitegen.curation.passages import shifted
from sitegen.recognise.pieces import Piece, picture_pieces, stretch_pieces
from sitegen.recognise.placing import looks_of, with_looks
from sitegen.settings import Recognition
from sitegen.sources.identifying import Source
from sitegen.store.cache import part_folder, pictures_of, read_basis, read_recognised
from sitegen.store.files import Files, intact
from sitegen.store.findings import THE_END, Basis, Recognised
from sitegen.store.records import Extent, Item, Made, Master, Secret
from sitegen.summary import VIDEO_FILE, Passage, Summary


@dataclass(frozen=True)
class Inputs:
    """What an item's folder is to be made from."""

    item: Item
    made: Made
    """Its keys and recipe, with those of its present files that are undamaged."""
    basis: Basis | None
    """None until a worker has made it."""


@dataclass(frozen=True)
class Draft:
    """An item's folder as it is to be. `made.files` has those that can stay."""

    made: Made
    basis: Basis
    summary: Summary
    pictures: Path
    """The folder in the cache that may have its thumbnails."""
    hidden: tuple[float, ...]
    """The master's times of the pictures that it hides."""
    lacking: tuple[Piece, ...]
    """What has yet to be recognised. The page does not wait for it."""


@dataclass(frozen=True)
class Drafted:
    master: Master
    drafts: dict[str, Draft] = field(default_factory=dict)
    """By item, for the published ones whose folders are not already as they should be."""
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Drafter:
    """For one master, as it should be. `source` is None if its file is not to be read."""

    survey: Survey
    master: Master
    source: Source | None
    lenient: bool = False
    """Whether to pass over faulty rows, so that they keep no sound one from being obeyed."""

    @property
    def known(self) -> Master:
        return self.survey.ledger.masters.get(self.master.id, self.master)

    @property
    def unrecognised(self) -> list[Item]:
        return [item for item in self.master.published if self.last_made(item).unrecognised]

    @property
    def analysis_key(self) -> str:
        if self.source:
            return self.survey.library.analysis_key(self.source.content)
        return next((each.analysis for each in self.known.made.values()), "")

    def last_made(self, item: Item) -> Made:
        return self.known.made.get(item.id) or Made()

    def stale(self) -> list[Inputs]:
        """For each item that is not as it should be.

        One that is withheld has no folder, but its hidden pictures must still be known.
        """
        stale, live = [], {item.id for item in self.known.published}
        for item in self.master.items:
            hides = any(row.action is Action.HIDE for row in item.corrections)
            if item.published or (hides and self.source):
                old, new = self.last_made(item), self._planned(item)
                undamaged = item.id in live and new.files.keys() == old.files.keys()
                if new.recipe != old.recipe or (item.published and not undamaged):
                    stale.append(Inputs(item, new, self._basis(item, new)))
        return stale

    def inputs(self, item: Item) -> Inputs:
        new = self._planned(item)
        return Inputs(item, new, self._basis(item, new))

    def draft(self, stale: Iterable[Inputs]) -> Drafted:
        master, ledger = self.master, self.survey.ledger
        items, made = {item.id: item for item in master.items}, dict(self.known.made)
        pictures = (secret for secret in self.known.secrets if secret.extent is Extent.PICTURE)
        secrets, drafts, doubts = [*master.secrets, *pictures], {}, list[str]()
        for inputs in stale:
            item, basis, old = inputs.item, inputs.basis, self.last_made(inputs.item)
            assert basis, "`needed_job` has seen to it"
            if item.inherited and inputs.made.analysis != old.analysis:
                if any(each.id == item.id for each in self.known.published):
                    adopted = ledger.basis(old.basis)
                    doubts += adoption_doubts(basis, adopted, item, self.survey.options)
                item = items[item.id] = replace(item, inherited=None)
            draft = self._draft(item, basis, inputs.made)
            made[item.id] = replace(draft.made, files=old.files, former=old.former)
            secrets += (Secret(Extent.PICTURE, master.content, at, at) for at in draft.hidden)
            if item.published:
                drafts[item.id] = draft
        master = replace(master, items=tuple(items.values()), made=made)
        return Drafted(replace(master, secrets=(*dict.fromkeys(secrets),)), drafts, tuple(doubts))

    def pictures(self, item: Item, new: Made) -> Path:
        if self.source and self.source.summarised and item.whole:
            return self.source.summarised.folder
        return part_folder(self.survey.cache.analysis(new.analysis), item.cut)

    def _planned(self, item: Item) -> Made:
        survey, source, old = self.survey, self.source, self.last_made(item)
        if source:
            subtitles = survey.subtitles[source.found.path]
            new = recipes.from_master(item, source, self.analysis_key, subtitles, survey.options)
        else:
            new = recipes.from_site(item, old, self.master.content)
            new = replace(new, analysis=old.analysis or ("" if old.basis else self.analysis_key))
        files = intact(survey.options.output / item.address, old.files) if item.published else {}
        return replace(recipes.with_recipe(new, item, survey.options, survey.design), files=files)

    def _basis(self, item: Item, new: Made) -> Basis | None:
        if self.source and (given := self.source.summarised) and item.whole:
            cached = read_basis(given.folder.parent) or Basis(given.summary)
            return replace(cached, summary=given.summary)
        old = self.last_made(item)
        if _same_part(old, new) and (kept := self.survey.ledger.basis(old.basis)):
            return kept
        basis = read_basis(self.pictures(item, new))
        return self._with_published_subtitles(basis, item) if basis and not self.source else basis

    def _with_published_subtitles(self, basis: Basis, item: Item) -> Basis:
        """With the master and its subtitle files away, a page that holds the item has them."""
        for made in map(self.last_made, self.known.published):
            start, end = item.span.start - made.cut.start, item.span.end - made.cut.start
            holds = start >= 0 and item.span.end <= (made.cut.end or THE_END)
            if holds and (page := self.survey.ledger.basis(made.basis)):
                return with_subtitles(basis, page.summary.subtitles, start, end)
        return basis

    def _draft(self, item: Item, basis: Basis, new: Made) -> Draft:
        options, source, warnings = self.survey.options, self.source, list[str]()
        if source and not (source.summarised and basis.summary.subtitles):
            files = self.survey.subtitles[source.found.path].files
            basis, warnings = with_subtitle_files(basis, files, item, options.encoding)

        # Words are needed before the corrections, which then decide what pictures there are.
        whose = (self.master.content, item.cut, options.recognition)
        stretches = stretch_pieces(with_embedded(basis, options), *whose)
        worded = replace(basis, recognised=self._recognised(stretches, item, basis))
        item = with_sound_rows(worded, item, options) if self.lenient else item
        revised = revise(worded, item, new.file_name, options)
        pictures = picture_pieces(revised.summary, *whose)
        found = worded.recognised | self._recognised(pictures, item, basis)
        looks = {each.image: found[each.key].look for each in pictures if each.key in found}
        summary = with_looks(revised.summary, looks_of(basis.summary) | looks)
        lacking = tuple(each for each in (*stretches, *pictures) if each.key not in found)

        made = replace(
            new,
            hidden=shifted((Passage(p.start, p.end) for p in revised.hidden), item.cut.start),
            unrecognised=bool(lacking),
            warnings=_worth_telling([*warnings, *revised.warnings], item, lacking),
            files=_staying_files(item, summary, self.last_made(item), new),
        )
        hidden = tuple(round(item.cut.start + each.time, 3) for each in revised.hidden)
        basis = replace(basis, recognised=found)
        return Draft(made, basis, summary, self.pictures(item, new), hidden, lacking)

    def _recognised(
        self, pieces: Sequence[Piece], item: Item, basis: Basis
    ) -> dict[str, Recognised]:
        """Those of the pieces that the ledger or the cache has, by key."""
        if pieces and not basis.recognised:  # A new analysis leaves them valid.
            basis = self.survey.ledger.basis(self.last_made(item).basis) or basis
        known, folder = basis.recognised, self.survey.cache.recognitions(self.master.content)
        found = {p.key: known.get(p.key) or read_recognised(folder, p.key) for p in pieces}
        return {key: each for key, each in found.items() if each}


def _staying_files(item: Item, summary: Summary, old: Made, new: Made) -> Files:
    """The published copy and pictures that need not be written again."""
    names = [VIDEO_FILE] if new.copy == old.copy and not item.hosted_at else []
    names += pictures_of(summary) if _same_part(old, new) else ()
    return {name: new.files[name] for name in names if name in new.files}


def _worth_telling(
    warnings: Iterable[str], item: Item, lacking: Iterable[Piece]
) -> tuple[str, ...]:
    """A `transcript` row cannot find its line until that has been heard."""
    unheard = any(each.kind is Recognition.SPEECH for each in lacking)
    rows = (row for row in item.corrections if unheard and row.action is Action.TRANSCRIPT)
    early = tuple(f"{row.where}:" for row in rows)
    lines = (line for line in warnings if not line.startswith(early))
    return tuple(line.encode(errors="replace").decode() for line in lines)


def _same_part(old: Made, new: Made) -> bool:
    return (old.analysis, old.cut.start, old.cut.end) == (new.analysis, new.cut.start, new.cut.end)
