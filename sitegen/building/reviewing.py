"""A project as the editor shows it. Nothing here changes the site or the ledger."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from sitegen.building.amending import meant_by
from sitegen.building.drafting import Drafter
from sitegen.building.jobs import needed_job
from sitegen.building.planning import make_plan
from sitegen.building.report import OnProgress
from sitegen.building.revising import uncorrected, with_subtitle_files
from sitegen.building.rows import place_corrections, place_entries
from sitegen.building.sheets import read_sheets
from sitegen.building.steps import Plan, Step
from sitegen.building.survey import Survey, take_survey
from sitegen.curation.catalogue import Entry
from sitegen.curation.corrections import CONCEALING, Correction
from sitegen.errors import SitegenError
from sitegen.project.request import Request
from sitegen.store.records import Item, Status
from sitegen.summary import VIDEO_FILE, Summary
from sitegen.video.cuts import Cut
from sitegen.workers.dispatching import run_alone


@dataclass(frozen=True)
class Review:
    """Each of `plan.steps` has a master as the sheets would have it, and as the ledger does."""

    survey: Survey
    plan: Plan
    _masters: dict[object, list[str]] = field(default_factory=dict)
    """The masters that each way of naming a video means. Looking thousands up takes too long."""

    def with_sheets_reread(self) -> "Review":
        """Far quicker than a new review, as no master is sought or read."""
        request = replace(self.survey.request)  # A new one reads the project file again.
        options = request.options(self.survey.ledger.state.options)
        if replace(options, corrections=()) != replace(self.survey.options, corrections=()):
            return review(request)
        sheets = read_sheets(options, request)
        survey = replace(self.survey, request=request, options=options, sheets=sheets)
        return Review(survey, make_plan(survey))

    def entries_by_master(self) -> Mapping[str, list[Entry]]:
        """An item keeps an earlier row while its present one decides nothing. These are all new."""
        catalogue, videos = self.survey.sheets.catalogue, [step.video for step in self.plan.steps]
        return place_entries(catalogue.entries if catalogue else (), videos).rows

    def corrections_by_item(self, rows: Sequence[Correction]) -> dict[str, list[Correction]]:
        """The rows by the id of their item or, if they might mean several, of their master."""
        steps = {step.video.known.id: step for step in self.plan.steps}
        found = defaultdict(list)
        for row, masters in zip(rows, self._masters_of(rows), strict=True):
            for master in masters:
                step, keys = steps[master], []
                with suppress(SitegenError):
                    keys = [i.id for i in meant_by(row, step.wanted.items, step.video.known.items)]
                for key in keys or [master]:
                    found[key].append(row)
        return found

    def _masters_of(self, rows: Sequence[Correction]) -> list[list[str]]:
        namings = [(row.file, row.sheet, row.action in CONCEALING) for row in rows]
        pairs = zip(namings, rows, strict=True)
        if new := {naming: row for naming, row in pairs if naming not in self._masters}:
            items = {step.video.known.id: step.wanted.items for step in self.plan.steps}
            placed = place_corrections(new.values(), [s.video for s in self.plan.steps], items)
            masters = defaultdict[int, list[str]](list)
            for master, own in placed.rows.items():
                for row in own:
                    masters[id(row)].append(master)
            self._masters.update({naming: masters[id(row)] for naming, row in new.items()})
        return [self._masters[naming] for naming in namings]


@dataclass(frozen=True)
class Material:
    """What an item's page is made from, before any correction."""

    summary: Summary
    pictures: tuple[Path, ...]
    """Folders that the summary's images may be in. One that is in none can be had from `video`."""
    video: Path | None
    """A copy that browsers play, with the page's times. Unless the master is away, it is uncut."""


def review(request: Request, progress: OnProgress = lambda _: None) -> Review:
    survey = take_survey(replace(request, dry_run=True), progress)
    return Review(survey, make_plan(survey))


def material(review: Review, step: Step, item: Item, playable: bool = True) -> Material | None:
    """An item's material, if that is to be had with no decoding. It need not be `playable`."""
    survey, (drafter, uncut) = review.survey, _uncut(review, step, item)
    inputs, old = drafter.inputs(uncut), drafter.known.made.get(item.id)
    made, basis = inputs.made, inputs.basis
    if basis is None:
        return None
    if source := step.video.source:
        files = survey.subtitles[source.found.path].files
        basis, _ = with_subtitle_files(basis, files, item, survey.options.encoding)
    folders, video = [drafter.pictures(uncut, made)], None
    if old and made.files and (old.cut.start, old.cut.end) == (item.cut.start, item.cut.end):
        if old.analysis == made.analysis:
            folders.append(survey.options.output / item.address)
        if VIDEO_FILE in made.files and (old.copy == made.copy or not source):
            video = survey.options.output / item.address / VIDEO_FILE
    if playable and not (video := video or survey.cache.find_copy(made.copy)) and source:
        return None
    return Material(uncorrected(basis, survey.options), tuple(folders), video)


def prepare(review: Review, step: Step, item: Item, progress: Callable[[float], None]) -> Material:
    """An item's material, decoded into the cache if need be. A later build uses the same work."""
    survey, (drafter, uncut) = review.survey, _uncut(review, step, item)
    if job := needed_job(drafter, [drafter.inputs(uncut)], with_copies=drafter.source is not None):
        run_alone(job, survey.cache, survey.options.timeout, progress)
    with suppress(OSError):
        if found := material(review, step, item):
            return found
    raise SitegenError(f"{step.wanted.name}: its analysis has gone from the cache. Try again.")


def _uncut(review: Review, step: Step, item: Item) -> tuple[Drafter, Item]:
    """The item as if it were published with nothing withheld."""
    uncut = replace(
        item, status=Status.PUBLISHED, hosted_at="", cut=Cut(item.cut.start, item.cut.end)
    )
    master = replace(step.video.now, items=(uncut,))
    return Drafter(review.survey, master, step.video.source), uncut
