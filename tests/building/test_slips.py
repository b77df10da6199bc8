"""Random slips and builds, against a model of what must stay out and what must stay in.

The model never says yes to withheld footage and never accepts a doubt, so nothing that was once
withheld or hidden may ever show again. A page may go only by a no in a row of its own.
"""

import os
import shutil
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from sitegen import SitegenError
from tests.building.helpers import CLIPS, Archive

NAMES = st.sampled_from(["a.mp4", "b.mp4", "c.mp4", "a.mov", "old/a.mp4"])
FORMS = st.sampled_from(list(CLIPS))
TITLES = {0: "Harbour", 2: "Parade", 5: "Wedding"}


def footage_of(form):
    return max(first for first in TITLES if first <= CLIPS[form][0])


class Curator(RuleBasedStateMachine):
    def __init__(self, stock, folder):
        super().__init__()
        self.archive = Archive(Path(tempfile.mkdtemp(dir=folder)), stock)
        self.archive.cache = shutil.copytree(stock / "cache", self.archive.cache)
        self.files, self.rows, self.fixes = {}, {}, []
        self.sheets, self.columns = 0, 3
        self.withheld, self.secret, self.hidden = set(), set(), set()
        self.pages = {}

    @initialize(
        answers=st.tuples(*[st.booleans()] * 3), action=st.sampled_from(["hide", "withhold"])
    )
    def first_build(self, answers, action):
        for name, form, yes in zip(("a.mp4", "b.mp4", "c.mp4"), (4, 3, 2), answers, strict=True):
            self.put(name, form)
            self.rows[name] = (TITLES[footage_of(form)], "yes" if yes else "no")
            if not yes:
                self.withheld.update(CLIPS[form])
        self.first_rows = dict(self.rows)
        self.fixes.append(f"a.mp4,1,2,{action},")
        (self.hidden if action == "hide" else self.secret).add(6)
        assert not self.build(mounted=True).failures

    @rule(name=NAMES, form=FORMS)
    def put(self, name, form):
        self.archive.add(name, form)
        self.files[name] = form

    @rule(name=NAMES, other=NAMES, how=st.sampled_from(["rename", "swap", "copy"]))
    def move(self, name, other, how):
        if name in self.files and name != other:
            form, displaced = self.files[name], self.files.get(other)
            if how != "copy":
                self.delete(name)
            self.put(other, form)
            if how == "swap" and displaced:
                self.put(name, displaced)

    @rule(name=NAMES)
    def delete(self, name):
        if self.files.pop(name, None):
            (self.archive.tapes / name).unlink()

    @rule(name=NAMES)
    def describe(self, name):
        """Restore a first row that was lost, or take the file for a new tape."""
        self.rows.setdefault(name, self.first_rows.get(name, (f"Tape {name}", "yes")))

    @rule(name=NAMES)
    def lose_row(self, name):
        self.rows.pop(name, None)

    @rule(name=NAMES, other=NAMES)
    def sort_one_column(self, name, other):
        if name in self.rows and other in self.rows:
            self.rows[name], self.rows[other] = self.rows[other], self.rows[name]

    @rule(what=st.sampled_from(["corrections", "column", "sheets", "cache", "site", "folder"]))
    def lose(self, what):
        archive = self.archive
        if what == "corrections":
            self.fixes.clear()
        elif what == "column":
            self.columns = 5 - self.columns
        elif what == "sheets":
            self.sheets += 1
        elif what == "cache":
            shutil.rmtree(archive.cache)
            shutil.copytree(archive.stock / "cache", archive.cache)
        elif what == "site":
            shutil.rmtree(archive.site, ignore_errors=True)
            self.pages = {}
        else:
            archive.tapes = archive.tapes.rename(f"{archive.tapes}+")

    @rule(mounted=st.booleans())
    def rebuild(self, mounted):
        try:
            self.build(mounted)
        except SitegenError:
            self.check()

    def build(self, mounted):
        archive = self.archive
        rows = [("file", "title", "publish"), *((name, *row) for name, row in self.rows.items())]
        lines = (",".join(row[: self.columns]) for row in rows)
        report = archive.build(
            None if mounted else [],
            catalogue=archive.sheet(f"c{self.sheets}.csv", *lines),
            corrections=archive.fixes(*self.fixes, name=f"f{self.sheets}.csv"),
        )
        assert not any("unexpected" in line for line in report.failures), report.failures
        self.check()
        return report

    def check(self):
        archive = self.archive
        assert not archive.played() & (self.withheld | self.secret)
        assert not archive.pictured() & (self.withheld | self.secret | self.hidden)
        now = {
            address: (title, {max(f for f in TITLES if f <= s) for s in archive.played(address)})
            for address, title in archive.titles().items()
        }
        for address, (title, footage) in self.pages.items():
            assert now[address][1] == footage
            assert now[address][0] == title or now[address][0] not in TITLES.values()
        self.pages = now


def test_no_slip_publishes_what_was_withheld_or_loses_what_was_published(archive):
    effort = settings(
        max_examples=int(os.environ.get("SITEGEN_SLIPS", "30")), stateful_step_count=14
    )
    run_state_machine_as_test(lambda: Curator(archive.stock, archive.folder), settings=effort)
