"""From an item to the summary that is published, and the work that must be done first."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

from sitegen.building.footage import FootageLibrary
from sitegen.curation.applying import Corrected, apply_corrections, correct_again, spent_rows
from sitegen.curation.corrections import Action
from sitegen.curation.passages import between, shifted, subtitles_between
from sitegen.errors import SitegenError
from sitegen.project.options import Options
from sitegen.settings import CopySettings, SiteSettings
from sitegen.sources.identifying import Source
from sitegen.store.cache import Cache, copy_key, part_folder, pictures_of, read_basis
from sitegen.store.digests import digest, tree_digest
from sitegen.store.files import intact
from sitegen.store.ledger import Ledger
from sitegen.store.records import Basis, Extent, Item, Made, Master, Secret, Status
from sitegen.subtitles.finding import FoundSubtitles
from sitegen.subtitles.reading import read_subtitles
from sitegen.summary import VIDEO_FILE, Details, Passage, Summary, read_summary
from sitegen.video.cuts import Cut
from sitegen.workers.job import Job

PAGE_CODE = (
    *("summary.py", "theme.py", "timecode.py", "site", "exports", "curation", "subtitles"),
    *("building/drafting.py", "building/publishing.py"),
)


@dataclass(frozen=True)
class Draft:
    """An item's folder as it is to be. `made.files` has those that can stay."""

    made: Made
    basis: Basis
    summary: Summary
    pictures: Path
    """The folder in the cache that may have its thumbnails."""


@dataclass(frozen=True)
class Drafted:
    master: Master
    drafts: dict[str, Draft] = field(default_factory=dict)
    """By item, for those whose folders are not already as they should be."""
    doubts: tuple[str, ...] = ()


def look_digest(site: SiteSettings) -> str:
    """All that decides a page, apart from its summary."""
    code = [Path(__file__).parents[1] / part for part in PAGE_CODE]
    shipped = [Path(import_module(f"sitegen.{n}").__path__[0]) for n in ("templates", "static")]
    files = tree_digest([*code, *shipped, *filter(None, (site.theme, site.logo))])
    return digest(files, replace(site, theme=None, logo=None))


@dataclass(frozen=True)
class Drafter:
    options: Options
    ledger: Ledger
    cache: Cache
    library: FootageLibrary
    look: str
    subtitles: Mapping[Path, FoundSubtitles]
    dry_run: bool

    def draft(self, master: Master, source: Source | None) -> Drafted | Job:
        """The master's summaries, or a job that must be done before asking again."""
        known = self.ledger.masters.get(master.id, master)
        made, drafts, doubts = dict(known.made), {}, []
        folder = self.cache.analysis(self._analysis(master, source, Made()))
        job = Job(source.found.path if source else folder, folder, settings=self.options.settings)
        unseen = source and any(item.status is not Status.LEFT_OUT for item in master.items)
        job = replace(job, analyse=bool(unseen and not self.library.find(master.content)))
        job = replace(job, size=source.size if source else 0)
        secrets, items = list(master.secrets), []
        for item in master.items:
            items.append(item)
            if not (
                item.published
                or (source and any(r.action is Action.HIDE for r in item.corrections))
            ):
                continue
            old = made.get(item.id, Made())
            new = self._planned(master, item, source, old)
            was_published = any(each.id == item.id for each in known.published)
            if (
                new.recipe == old.recipe
                and (not item.published or was_published)
                and (not item.published or new.files.keys() == old.files.keys())
            ):
                made[item.id] = replace(old, files=new.files) if item.published else old
                continue
            job = self._with_copy(job, known, item, source, old, new)
            pictures, basis = self._basis(item, source, old, new)
            if basis is None:
                job = self._with_analysis(job, item, source, new)
                continue
            items[-1], unsure = self._inheriting(item, basis, fresh=new.analysis != old.analysis)
            draft, hidden = self._correct(items[-1], master, source, basis, new, pictures)
            kept = [VIDEO_FILE] * (new.copy == old.copy)
            kept += pictures_of(draft.summary) if _same_part(old, new) else []
            files = {name: new.files[name] for name in kept if name in new.files}
            made[item.id] = replace(draft.made, files=old.files, former=old.former)
            if item.published:
                drafts[item.id] = replace(draft, made=replace(draft.made, files=files))
                doubts += unsure
            secrets += (Secret(Extent.PICTURE, master.content, time, time) for time in hidden)
        if job.analyse or job.parts or job.copies:
            if self.dry_run and not self._matters(master):
                return Drafted(master)
            return job
        master = replace(
            master, items=tuple(items), made=made, secrets=tuple(dict.fromkeys(secrets))
        )
        return Drafted(master, drafts, tuple(doubts))

    def _matters(self, master: Master) -> bool:
        """Whether the gate's answer could depend on looking at the master."""
        masters = (master, *self.ledger.masters.values())
        return any(m.secrets or any(i.corrections or i.inherited for i in m.items) for m in masters)

    def _analysis(self, master: Master, source: Source | None, old: Made) -> str:
        if source is None:
            known = self.ledger.masters.get(master.id, master)
            return old.analysis or next((each.analysis for each in known.made.values()), "")
        return self.library.analysis_key(master.content)

    def _planned(self, master: Master, item: Item, source: Source | None, old: Made) -> Made:
        """The item's keys and recipe, with those of its present files that are undamaged."""
        analysis, copy = self._analysis(master, source, old), ""
        given = source.summarised if source and item.whole else None
        if given and given.summary != self._cached_summary(analysis, given.summary):
            analysis = digest(analysis, given.summary)
        if item.published and not item.hosted_at:
            if given and item.cut == Cut():
                copy = given.copy
            elif source:
                copy = copy_key(master.content, item.cut, self.options.settings.copy)
            else:
                copy = (
                    old.copy
                    if old.cut == item.cut
                    else digest("from a copy", master.content, item.cut)
                )
        name, subtitles = old.file_name, old.subtitles
        if source:
            found = self.subtitles[source.found.path].files
            stamps = [
                (each, (s := each.path.stat()).st_size, s.st_mtime_ns, s.st_mode) for each in found
            ]
            name, subtitles = (
                source.found.file_name,
                digest(stamps, self.options.encoding) * bool(found),
            )
        details = item.entry.details if item.entry else None
        rows = [(row.action, row.time, row.end, row.text) for row in item.corrections]
        recipe = digest(
            (analysis, copy, item.cut, name, subtitles, details, rows, item.hosted_at),
            (item.status, self.options.leave_embedded, self.look),
        )
        files = intact(self.options.output / item.address, old.files) if item.published else {}
        return Made(recipe, analysis, copy, item.cut, name, subtitles, files=files)

    def _cached_summary(self, analysis: str, like: Summary) -> Summary | None:
        basis = read_basis(self.cache.analysis(analysis))
        return replace(basis.summary, source=like.source) if basis else None

    def _basis(
        self, item: Item, source: Source | None, old: Made, new: Made
    ) -> tuple[Path, Basis | None]:
        folder = part_folder(self.cache.analysis(new.analysis), item.cut)
        if source and source.summarised and item.whole:
            given = source.summarised
            return given.folder, replace(
                read_basis(given.folder.parent) or Basis(given.summary), summary=given.summary
            )
        kept = self.ledger.basis(item.id) if _same_part(old, new) else None
        return folder, kept or read_basis(folder)

    def _with_analysis(self, job: Job, item: Item, source: Source | None, new: Made) -> Job:
        cached = bool(new.analysis) and self.cache.holds_analysis(new.analysis)
        if not (source or cached):
            raise SitegenError(
                "its new times need its master. Mount that, and name it in the build."
            )
        parts = () if item.whole else (Cut(item.cut.start, item.cut.end),)
        return replace(job, analyse=not cached, parts=job.parts + parts)

    def _with_copy(
        self, job: Job, known: Master, item: Item, source: Source | None, old: Made, new: Made
    ) -> Job:
        in_site = new.copy == old.copy and VIDEO_FILE in new.files
        if not item.published or item.hosted_at or in_site or self.dry_run:
            return job
        if self.cache.find_copy(new.copy):
            return job
        if source:
            return replace(job, copies=(*job.copies, (self.cache.new_copy(new.copy), item.cut)))
        # With the master away, a published copy that has all that is wanted can be cut instead.
        shown = between(item.cut.withheld, item.span.start, item.span.end)
        for other in known.published:
            made, folder = known.made.get(other.id, Made()), self.options.output / other.address
            has = between(made.cut.withheld, made.cut.start, made.cut.end or item.span.end)
            if intact(folder, made.files).get(VIDEO_FILE) and not any(
                between(has, each.start, each.end) for each in shown
            ):
                if job.copies and job.video != folder / VIDEO_FILE:
                    return job  # It will have its turn.
                start, end = made.cut.start, item.cut.end and item.cut.end - made.cut.start
                cut = Cut(item.cut.start - start, end, shifted(item.cut.withheld, -start))
                copies = (*job.copies, (self.cache.new_copy(new.copy), cut))
                settings = replace(
                    job.settings, copy=CopySettings(max_lines=1080, crf=self.options.crf)
                )
                return replace(job, video=folder / VIDEO_FILE, copies=copies, settings=settings)
        raise SitegenError(
            "its copy must be made from its master. Mount that, and name it in the build."
        )

    def _inheriting(self, item: Item, basis: Basis, fresh: bool) -> tuple[Item, list[str]]:
        """What a new analysis would show that an adopted page may have been keeping back."""
        if item.inherited is None or not fresh:
            return item, []
        page = read_summary(self.options.output / item.address) if item.published else basis.summary
        hides, doubts = item.inherited.hides, []
        spent = sum(row.action is Action.HIDE for row in spent_rows(page, item.corrections))
        shown = pictures_of(apply_corrections(basis.summary, item.corrections).summary)
        if (hides is None or spent < hides) and not shown.keys() <= pictures_of(page).keys():
            doubts.append(
                "its page would gain pictures, which an earlier build may have hidden. "
                "Give that build's --corrections, or --accept."
            )
        elif not item.corrections and (
            item.inherited.corrected or any(k.caption for k in page.keyframes)
        ):
            doubts.append("its corrections would be dropped. Give --corrections, or --accept.")
        shown_before = not item.inherited.fingerprint and (page.subtitles or page.chapters)
        if (basis.subtitles or basis.chapters) and not (
            shown_before or self.options.leave_embedded
        ):
            doubts.append(
                "the subtitles or chapters inside its master, which were left out before, "
                "would be published. Give --accept, or --leave-embedded."
            )
        return replace(item, inherited=None), doubts

    def _correct(
        self,
        item: Item,
        master: Master,
        source: Source | None,
        basis: Basis,
        new: Made,
        pictures: Path,
    ) -> tuple[Draft, list[float]]:
        """The draft, and the master's times of the pictures that it hides."""
        warnings = [*basis.summary.warnings, *basis.notes]
        if source and not (source.summarised and source.summarised.summary.subtitles):
            read = [
                read_subtitles(f, self.options.encoding)
                for f in self.subtitles[source.found.path].files
            ]
            tracks = (each.subtitles for each in read if each.subtitles)
            own = (subtitles_between(track, item.span.start, item.span.end) for track in tracks)
            basis = replace(
                basis, summary=replace(basis.summary, subtitles=tuple(t for t in own if t.cues))
            )
            warnings += (line for each in read for line in each.warnings)
        summary = basis.summary
        if not self.options.leave_embedded:
            languages = {track.language for track in summary.subtitles}
            embedded = (track for track in basis.subtitles if track.language not in languages)
            summary = replace(
                summary,
                subtitles=(*summary.subtitles, *embedded),
                chapters=basis.chapters or summary.chapters,
            )
        if item.inherited is None or (item.inherited.hides == 0 and item.corrections):
            corrected = apply_corrections(summary, item.corrections)
        elif item.corrections:
            corrected = correct_again(summary, item.corrections, item.inherited.hides or 0)
        else:
            corrected = Corrected(read_summary(self.options.output / item.address))
        details = item.entry.details if item.entry else Details()
        summary = replace(
            corrected.summary,
            source=replace(
                summary.source, name=details.title or new.file_name or summary.source.name
            ),
            details=details,
            video=item.hosted_at or VIDEO_FILE,
        )
        spans = (Passage(each.start, each.end) for each in corrected.hidden)
        lines = (
            line.encode(errors="replace").decode() for line in (*warnings, *corrected.warnings)
        )
        made = replace(new, hidden=shifted(spans, item.cut.start), warnings=tuple(lines))
        times = [round(item.cut.start + each.time, 3) for each in corrected.hidden]
        return Draft(made, basis, summary, pictures), times


def _same_part(old: Made, new: Made) -> bool:
    return (old.analysis, old.cut.start, old.cut.end) == (new.analysis, new.cut.start, new.cut.end)
