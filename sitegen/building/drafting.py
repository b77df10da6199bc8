"""Working out a master's pages in memory, or else the job that must be done first."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from sitegen.building import recipes
from sitegen.building.revising import (
    adoption_doubts,
    revise,
    unrecognised,
    with_sound_rows,
    with_subtitle_files,
    with_subtitles,
)
from sitegen.building.survey import Survey
from sitegen.curation.corrections import Action
from sitegen.curation.passages import between, shifted
from sitegen.errors import SitegenError
from sitegen.recognise.pieces import Piece, picture_pieces, stretch_pieces
from sitegen.recognise.placing import looks_of, with_looks
from sitegen.settings import CopySettings, Recognition
from sitegen.sources.identifying import Source
from sitegen.store.cache import part_folder, pictures_of, read_basis, read_recognised
from sitegen.store.files import intact
from sitegen.store.findings import THE_END, Basis, Recognised
from sitegen.store.records import Extent, Item, Made, Master, Secret, Status
from sitegen.summary import VIDEO_FILE, Passage, Summary
from sitegen.video.cuts import Cut
from sitegen.workers.job import Job

NEEDS_MASTER = "{} must come from its master. Mount that and name it, or set publish to no."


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
        return [item for item in self.master.published if self._made(item).unrecognised]

    def stale(self) -> list[tuple[Item, Made]]:
        """The items that are not as they should be, each with what it is to be made from.

        One that is withheld has no folder, but its hidden pictures must still be known.
        """
        stale, live = [], {item.id for item in self.known.published}
        for item in self.master.items:
            hides = any(row.action is Action.HIDE for row in item.corrections)
            if item.published or (hides and self.source):
                old, new = self._made(item), self.planned(item)
                undamaged = item.id in live and new.files.keys() == old.files.keys()
                if new.recipe != old.recipe or (item.published and not undamaged):
                    stale.append((item, new))
        return stale

    def planned(self, item: Item) -> Made:
        """The item's keys and recipe, with those of its present files that are undamaged."""
        survey, source, old = self.survey, self.source, self._made(item)
        if source:
            subtitles = survey.subtitles[source.found.path]
            new = recipes.from_master(item, source, self._analysis(), subtitles, survey.options)
        else:
            new = recipes.from_site(item, old, self.master.content)
            new = replace(new, analysis=old.analysis or self._analysis() * (not old.basis))
        files = intact(survey.options.output / item.address, old.files) if item.published else {}
        return replace(recipes.with_recipe(new, item, survey.options, survey.look), files=files)

    def job(self, stale: Iterable[tuple[Item, Made]], with_copies: bool) -> Job | None:
        """What a worker must do before the stale items can be drafted and published."""
        survey, source, key = self.survey, self.source, self._analysis()
        folder = survey.cache.analysis(key)
        idle = job = Job(folder, folder, settings=survey.options.settings)
        if source:
            idle = replace(job, video=source.found.path, size=source.size)
            # What is withheld is looked at too, so as to know it again in another file.
            decided = any(item.status is not Status.LEFT_OUT for item in self.master.items)
            job = replace(idle, analyse=decided and not survey.library.find(source.content))
        for item, new in stale:
            if self.basis(item, new) is None:
                cached = bool(key) and survey.cache.holds_analysis(key)
                if not (source or cached):
                    raise SitegenError(NEEDS_MASTER.format("a summary of its new times"))
                parts = () if item.whole else (Cut(item.cut.start, item.cut.end),)
                job = replace(job, analyse=not cached, parts=job.parts + parts)
            in_site = new.copy == self._made(item).copy and VIDEO_FILE in new.files
            wanted = with_copies and item.published and not (item.hosted_at or in_site)
            if wanted and not survey.cache.find_copy(new.copy):
                job = self._with_copy(job, survey.cache.new_copy(new.copy), item.cut)
        return None if job == idle else job

    def draft(self, stale: Iterable[tuple[Item, Made]]) -> Drafted:
        master, options = self.master, self.survey.options
        items, made = {item.id: item for item in master.items}, dict(self.known.made)
        pictures = (secret for secret in self.known.secrets if secret.extent is Extent.PICTURE)
        secrets, drafts, doubts = [*master.secrets, *pictures], {}, list[str]()
        for item, new in stale:
            old, basis = self._made(item), self.basis(item, new)
            assert basis, "`job` has seen to it"
            if item.inherited and new.analysis != old.analysis:
                if any(each.id == item.id for each in self.known.published):
                    doubts += adoption_doubts(
                        basis, self.survey.ledger.basis(old.basis), item, options
                    )
                item = items[item.id] = replace(item, inherited=None)
            draft = self._draft(item, basis, old, new)
            made[item.id] = replace(draft.made, files=old.files, former=old.former)
            secrets += (Secret(Extent.PICTURE, master.content, at, at) for at in draft.hidden)
            if item.published:
                drafts[item.id] = draft
        master = replace(master, items=tuple(items.values()), made=made)
        return Drafted(replace(master, secrets=(*dict.fromkeys(secrets),)), drafts, tuple(doubts))

    def basis(self, item: Item, new: Made) -> Basis | None:
        if self.source and (given := self.source.summarised) and item.whole:
            return replace(
                read_basis(given.folder.parent) or Basis(given.summary), summary=given.summary
            )
        old = self._made(item)
        kept = self.survey.ledger.basis(old.basis) if _same_part(old, new) else None
        cached = kept or read_basis(self.pictures(item, new))
        return (
            self._with_published_subtitles(cached, item)
            if cached and not (kept or self.source)
            else cached
        )

    def pictures(self, item: Item, new: Made) -> Path:
        if self.source and self.source.summarised and item.whole:
            return self.source.summarised.folder
        return part_folder(self.survey.cache.analysis(new.analysis), item.cut)

    def _made(self, item: Item) -> Made:
        return self.known.made.get(item.id) or Made()

    def _analysis(self) -> str:
        if self.source:
            return self.survey.library.analysis_key(self.source.content)
        return next((each.analysis for each in self.known.made.values()), "")

    def _draft(self, item: Item, basis: Basis, old: Made, new: Made) -> Draft:
        options, source, warnings = self.survey.options, self.source, list[str]()
        if source and not (source.summarised and basis.summary.subtitles):
            files = self.survey.subtitles[source.found.path].files
            basis, warnings = with_subtitle_files(basis, files, item, options.encoding)
        known, whose = basis.recognised, (self.master.content, item.cut, options.recognition)
        stretches = stretch_pieces(unrecognised(basis, options), *whose)
        basis = replace(basis, recognised=self._recognised(stretches, known))
        if self.lenient:
            item = with_sound_rows(basis, item, options)
        revised = revise(basis, item, new.file_name, options)
        pictures = picture_pieces(revised.summary, *whose)
        seen = self._recognised(pictures, known)
        basis = replace(basis, recognised=basis.recognised | seen)
        looks = {each.image: seen[each.key].look for each in pictures if each.key in seen}
        lacking = tuple(
            each for each in (*stretches, *pictures) if each.key not in basis.recognised
        )
        staying = [VIDEO_FILE] * (new.copy == old.copy and not item.hosted_at)
        staying += pictures_of(revised.summary) if _same_part(old, new) else ()
        # A row cannot find its line until that has been heard.
        unheard = any(each.kind is Recognition.SPEECH for each in lacking)
        rows = (row for row in item.corrections if unheard and row.action is Action.TRANSCRIPT)
        early = tuple(f"{row.where}:" for row in rows)
        lines = (line for line in (*warnings, *revised.warnings) if not line.startswith(early))
        made = replace(
            new,
            hidden=shifted((Passage(p.start, p.end) for p in revised.hidden), item.cut.start),
            unrecognised=bool(lacking),
            warnings=tuple(line.encode(errors="replace").decode() for line in lines),
            files={name: new.files[name] for name in staying if name in new.files},
        )
        hidden = tuple(round(item.cut.start + each.time, 3) for each in revised.hidden)
        summary = with_looks(revised.summary, looks_of(basis.summary) | looks)
        return Draft(made, basis, summary, self.pictures(item, new), hidden, lacking)

    def _recognised(
        self, pieces: Iterable[Piece], known: Mapping[str, Recognised]
    ) -> dict[str, Recognised]:
        folder = self.survey.cache.recognitions(self.master.content)
        found = {p.key: known.get(p.key) or read_recognised(folder, p.key) for p in pieces}
        return {key: each for key, each in found.items() if each}

    def _with_published_subtitles(self, basis: Basis, item: Item) -> Basis:
        """With the master and its subtitle files away, a page that holds the item has them."""
        for made in map(self._made, self.known.published):
            start, end = item.span.start - made.cut.start, item.span.end - made.cut.start
            holds = start >= 0 and item.span.end <= (made.cut.end or THE_END)
            if holds and (page := self.survey.ledger.basis(made.basis)):
                return with_subtitles(basis, page.summary.subtitles, start, end)
        return basis

    def _with_copy(self, job: Job, target: Path, cut: Cut) -> Job:
        """With the master away, a published copy that has all that is wanted is cut instead."""
        if self.source:
            return replace(job, copies=(*job.copies, (target, cut)))
        for other in self.known.published:
            made, folder = self._made(other), self.survey.options.output / other.address
            has = between(made.cut.withheld, made.cut.start, made.cut.end or THE_END)
            wanted = between(cut.withheld, cut.start, cut.end or THE_END)
            lacks = any(between(has, each.start, each.end) for each in wanted)
            if lacks or VIDEO_FILE not in intact(folder, made.files):
                continue
            if job.copies and job.video != folder / VIDEO_FILE:
                return job  # It will have its turn.
            start = made.cut.start
            own = Cut(cut.start - start, cut.end and cut.end - start, shifted(cut.withheld, -start))
            as_large = CopySettings(max_lines=1080, crf=self.survey.options.crf)
            return replace(
                job,
                video=folder / VIDEO_FILE,
                copies=(*job.copies, (target, own)),
                settings=replace(job.settings, copy=as_large),
            )
        raise SitegenError(NEEDS_MASTER.format("its copy"))


def _same_part(old: Made, new: Made) -> bool:
    return (old.analysis, old.cut.start, old.cut.end) == (new.analysis, new.cut.start, new.cut.end)
