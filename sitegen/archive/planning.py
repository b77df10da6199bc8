"""Deciding what the site should hold. Nothing is written here, so bad input changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from sitegen.archive.addresses import new_address
from sitegen.archive.cache import Cache, analysis_key
from sitegen.archive.digests import digest, look_digest, method_digest
from sitegen.archive.editing import Decisions, consult_sheets
from sitegen.archive.identity import Master, recognise
from sitegen.archive.ledger import Edits, Identity, Ledger, Recipe, Record
from sitegen.archive.request import Request
from sitegen.curation.corrections import Correction
from sitegen.curation.publishing import Publish
from sitegen.errors import SitegenError
from sitegen.subtitles.finding import SubtitleFile, find_subtitles


@dataclass(frozen=True)
class Page:
    """A video's folder as it should be. `record` describes it as it is, if it exists."""

    address: str
    identity: Identity
    recipe: Recipe
    record: Record | None
    corrections: tuple[Correction, ...] | None
    """None to keep those that it was published with."""
    master: Master | None = None
    subtitles: tuple[SubtitleFile, ...] | None = None
    """None to keep those that the summary has."""

    @property
    def corrections_changed(self) -> bool:
        """Whether the published summary is not yet what its corrections make of the analysis."""
        if self.record is None or self.corrections is None:
            return False
        former = self.record.recipe.edits.corrections
        return self.record.provisional or former != self.recipe.edits.corrections


@dataclass
class Plan:
    look: str
    pages: list[Page] = field(default_factory=list)
    removals: list[Record] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    withholds: bool = False


def make_plan(request: Request, masters: Sequence[Master], ledger: Ledger) -> Plan:
    plan = Plan(look_digest(request.settings.site), withholds=ledger.state.withholds)
    recognised = recognise(masters, ledger.records.values(), Cache(request.cache))
    mounted = {master.identity.name: master for master in recognised}
    if ledger.state.withholds and not request.catalogue:
        _refuse_newcomers(mounted)
    records = {name: master.record for name, master in mounted.items() if master.record}
    paired = {record.address for record in records.values()}
    own_names = {master.found.name for master in masters}
    namesakes = []
    for record in ledger.records.values():
        name = record.identity.name
        if record.address not in paired:
            # A row for "reel.mp4" means the one that was named, not another disk's.
            if name in own_names or name in records:
                namesakes.append(record)
            else:
                records[name] = record

    former = dict.fromkeys(mounted, Edits()) | {n: r.recipe.edits for n, r in records.items()}
    tails = {name: video.identity.tails for name, video in (records | mounted).items()}
    decisions = consult_sheets(request, former, tails, mounted)
    plan.warnings += decisions.warnings
    chosen = []
    for name, publish in decisions.publish.items():
        wanted = name in mounted and publish is Publish.YES
        plan.withholds |= publish is not Publish.YES
        if wanted:
            chosen.append(mounted[name])
        elif name not in records:
            plan.left_out.append(name)
        elif publish is Publish.NO or request.prune:
            plan.removals.append(records[name])
        else:
            page = _kept_page(records[name], decisions.edits[name], request, plan.look)
            plan.pages.append(replace(page, corrections=decisions.corrections.get(name)))
            if publish is Publish.UNDECIDED:
                plan.warnings.append(
                    f"{name}: the catalogue does not say yes to it, but it stays in the site from "
                    "an earlier build. Put no in its publish cell to withdraw it."
                )
    for record in namesakes:
        if request.prune:
            plan.removals.append(record)
            continue
        plan.pages.append(_kept_page(record, record.recipe.edits, request, plan.look))
        plan.warnings.append(
            f"{record.identity.name}: the site has another video of this name at "
            f"{record.address}/, which stays as it is. To edit or withdraw that one, build with "
            "the sheets and no videos."
        )
    plan.pages += _mounted_pages(chosen, decisions, request, ledger, plan.look)
    return plan


def _refuse_newcomers(mounted: dict[str, Master]) -> None:
    for name, master in mounted.items():
        if master.record is None:
            raise SitegenError(
                f"{name}: this site's catalogue withholds some videos, and this may be one. "
                "Give --catalogue again."
            )


def _kept_page(record: Record, edits: Edits, request: Request, look: str) -> Page:
    """The page of a video that is made from the site alone. It can gain no copy."""
    hosted_at = edits.video_url
    if record.recipe.hosted_at and not hosted_at:
        hosted_at = _hosted_address(request, record.identity) or record.recipe.hosted_at
    recipe = replace(record.recipe, edits=edits, hosted_at=hosted_at, look=look)
    return Page(record.address, record.identity, recipe, record, corrections=None)


def _mounted_pages(
    chosen: Sequence[Master], decisions: Decisions, request: Request, ledger: Ledger, look: str
) -> list[Page]:
    method = method_digest(request.settings)
    subtitles = find_subtitles(master.found.path for master in chosen)
    present = request.site.iterdir() if request.site.is_dir() else ()
    taken = {path.name.lower() for path in present}
    pages = []
    for master in chosen:
        identity, record = master.identity, master.record
        edits = decisions.edits[identity.name]
        corrections = decisions.corrections.get(identity.name)
        address = record.address if record else new_address(identity, taken, ledger.state.retired)
        taken.add(address)
        hosted_at = edits.video_url or _hosted_address(request, identity)
        key = analysis_key(identity.edition, method, request.settings.copy)
        # An analysis that came with a copy serves a hosted video as well.
        if hosted_at and not (record and record.recipe.analysis == key):
            key = analysis_key(identity.edition, method, None)
        files = subtitles[master.found.path].files
        recipe = Recipe(
            master.found.file_name, key, edits, hosted_at, _subtitles_digest(files), look
        )
        pages.append(Page(address, identity, recipe, record, corrections, master, files))
    return pages


def _hosted_address(request: Request, video: Identity) -> str:
    if not request.video_url:
        return ""
    return f"{request.video_url.rstrip('/')}/{quote(video.name)}"


def _subtitles_digest(files: Sequence[SubtitleFile]) -> str:
    stats = [(file.language, file.path.stat()) for file in files if file.path.exists()]
    return digest(
        [
            (language, status.st_size, status.st_mtime_ns, status.st_mode)
            for language, status in stats
        ]
    )
