"""Writing a master's pages into the site, taking them out again, and keeping the ledger in step.

The ledger is told of a change before the site, so a build that is stopped between the two finds
the folder unlike its record, and finishes the work.
"""

import shutil
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from sitegen.building.drafting import Draft, Drafted
from sitegen.building.survey import Survey
from sitegen.errors import SitegenError
from sitegen.sources.identifying import Source
from sitegen.store import files
from sitegen.store.cache import pictures_of
from sitegen.store.digests import digest
from sitegen.store.records import Item, Made, Master
from sitegen.summary import SUMMARY_FILE, VIDEO_FILE, read_summary


class Publisher:
    """Rendering is imported only where it is needed: a rebuild may have no use for Jinja."""

    def __init__(self, survey: Survey) -> None:
        self.site, self.settings = survey.options.output, survey.options.settings.site
        self.ledger, self.cache, self.design = survey.ledger, survey.cache, survey.design
        self.dry_run = survey.request.dry_run

    def warm_up(self) -> None:
        """Do while the workers start what would otherwise delay the first page."""
        from PIL import Image

        from sitegen.exports import writing  # noqa: F401
        from sitegen.site import collection, environment, video_page  # noqa: F401

        Image.preinit()
        environment.compile_templates(self.settings)

    def record(self, master: Master) -> None:
        """Save a master, and remove the pages of its items that are no longer published."""
        known = self.ledger.masters.get(master.id, master)
        master = replace(master, made=known.made | master.made)
        try:
            self.ledger.save(master)
        finally:  # A full disk must not keep a video up.
            gone = (each for each in master.items if each.address and not each.published)
            for item in () if self.dry_run else gone:
                folder, made = self.site / item.address, master.made.get(item.id, Made())
                # A backup that is restored may bring back a page that went long ago.
                if (
                    any(i.id == item.id for i in known.published)
                    or (folder / SUMMARY_FILE).exists()
                ):
                    files.delete(folder, sorted({*made.files, *made.former} - {SUMMARY_FILE}))
                    files.delete(folder, [SUMMARY_FILE])

    def publish(self, drafted: Drafted, source: Source | None) -> None:
        master, master_file = drafted.master, source.found.path if source else None
        if self.dry_run:
            self.record(master)
            return
        known = self.ledger.masters.get(master.id, master)
        made = dict(master.made)
        with ExitStack() as stack:
            staged = {}
            for item in (each for each in master.items if each.id in drafted.drafts):
                folder = stack.enter_context(files.staging(self.site))
                names = self._stage(item, drafted.drafts[item.id], folder, master_file)
                old = known.made.get(item.id, Made())
                files.refuse_to_overwrite(
                    self.site / item.address, names, {*old.files, *old.former}
                )
                staged[item.id] = item, folder, names
                made[item.id] = replace(old, recipe="", former=tuple({*old.former, *names}))
            self.record(replace(master, made=dict(made)))
            for item, folder, names in staged.values():
                draft, target, old = (
                    drafted.drafts[item.id],
                    self.site / item.address,
                    made[item.id],
                )
                stale = {*old.files, *old.former} - {*names, *draft.made.files}
                files.delete(target, stale)
                written = files.move_in(folder, target, set(names) - set(draft.made.files))
                if VIDEO_FILE in written:
                    self.cache.note_taken(
                        draft.made.copy, target / VIDEO_FILE, written[VIDEO_FILE][0]
                    )
                made[item.id] = replace(
                    draft.made,
                    basis=self.ledger.save_basis(item.id, draft.basis),
                    files=draft.made.files | written,
                    former=tuple(sorted(name for name in stale if name.startswith("thumbs/"))),
                )
                self.ledger.save(replace(master, made=dict(made)))
                if old.basis not in ("", made[item.id].basis):
                    self.ledger.forget_basis(old.basis)

    def _stage(self, item: Item, draft: Draft, folder: Path, master_file: Path | None) -> list[str]:
        """Only the pictures that the summary names go in, so a hidden one is in no file."""
        from sitegen.exports.writing import write_exports
        from sitegen.site.video_page import write_video_page

        summary, published = draft.summary, self.site / item.address
        video, offset = master_file, item.cut.start
        if VIDEO_FILE in draft.made.files:
            video, offset = published / VIDEO_FILE, 0
        elif not item.hosted_at:
            video, offset = self._take_copy(draft.made.copy, folder / VIDEO_FILE), 0
        (folder / "thumbs").mkdir()
        for image, time in pictures_of(summary).items():
            target = folder / "thumbs" / Path(image).name
            picture = (published if image in draft.made.files else draft.pictures) / image
            if picture.is_file():
                shutil.copyfile(picture, target)
            elif video:
                from sitegen.video.grab import grab_thumbnail  # Most builds never load PyAV here.

                target.write_bytes(grab_thumbnail(video, offset + time, summary.thumbnail_size))
            else:
                raise SitegenError(
                    f"it is hosted elsewhere, so the frame at {time:g} s must come from its "
                    "master. Mount that, and name it in the build."
                )
        write_exports(summary, folder, item.address, self.settings)
        write_video_page(summary, folder, item.address, self.settings)
        return files.files_in(folder)

    def _take_copy(self, key: str, target: Path) -> Path:
        copy = self.cache.find_copy(key)
        if copy is None:
            raise SitegenError("its copy has gone from the cache. Build again.")
        if copy == self.cache.new_copy(key):
            # The cache drops its own name for the file once the site has it, so no link is left.
            with suppress(OSError):
                target.hardlink_to(copy)
                return target
        return shutil.copyfile(copy, target)

    def publish_collection(self) -> None:
        state = self.ledger.state
        pages = {
            item.address: (made.recipe, made.basis)
            for master in self.ledger.masters.values()
            for item in master.published
            if (made := master.made.get(item.id, Made())).files
        }
        old, recipe = state.collection, digest(self.design, sorted(pages.items()))
        if self.dry_run or not (pages or old.files or old.former):
            return
        if recipe == old.recipe and files.intact(self.site, old.files).keys() == old.files.keys():
            return
        from sitegen.site.collection import write_collection

        summaries = {}
        for address in sorted(pages):
            with suppress(OSError, ValueError):  # A damaged page has had its own failure.
                summaries[address] = read_summary(self.site / address)
        with files.staging(self.site) as folder:
            write_collection(summaries, folder, self.settings)
            names, ours = files.files_in(folder), {*old.files, *old.former}
            files.refuse_to_overwrite(self.site, names, ours)
            self.ledger.save_state(replace(state, collection=Made(former=tuple({*ours, *names}))))
            written = files.move_in(folder, self.site, names)
            files.delete(self.site, ours.difference(names))
        made = Made(recipe if len(summaries) == len(pages) else "", files=written)
        self.ledger.save_state(replace(state, collection=made))
