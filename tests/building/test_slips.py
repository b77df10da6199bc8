"""Random slips and builds, against a model of what must stay out and what must stay in.

The model never says yes to withheld footage and never accepts a doubt, so nothing that was once
withheld or hidden may ever show again, and no page may go or pass to other footage.
"""

import os
import random
import shutil
from contextlib import suppress

import pytest

from sitegen import SitegenError
from tests.building.helpers import CLIPS

NAMES = ["a.mp4", "b.mp4", "c.mp4", "d.mp4", "a.mov", "old/a.mp4"]
TITLES = {5: "Wedding", 2: "Parade", 0: "Harbour"}
"""By the first scene of the footage."""


def footage_of(scene):
    return max(first for first in TITLES if first <= scene)


class Curator:
    def __init__(self, archive, seed):
        self.archive, self.random = archive, random.Random(seed)
        self.files, self.pages, self.sheets, self.columns = {}, {}, 0, 3
        self.rows = {name: (f"Tape {name}", "yes") for name in NAMES[3:]}
        action = self.random.choice(["hide", "withhold"])
        self.fixes = [f"a.mp4,1,2,{action},"]
        self.unplayed, self.unpictured = {6} if action == "withhold" else set(), {6}
        refused = self.random.choice(NAMES[:4])
        for name, form in zip(NAMES, (4, 3, 2), strict=False):
            self.put(name, form)
            self.rows[name] = (TITLES[CLIPS[form][0]], "no" if name == refused else "yes")
            self.unplayed.update(CLIPS[form] * (name == refused))
        self.first_rows = dict(self.rows)

    def put(self, name, form):
        (self.archive.tapes / name).unlink(missing_ok=True)
        self.files.pop(name, None)
        if form:
            self.archive.add(name, form)
            self.files[name] = form

    def slip(self):
        archive, choice = self.archive, self.random.choice
        name = choice(list(self.files) or NAMES)
        other = choice([each for each in NAMES if each != name])
        form, displaced = self.files.get(name), self.files.get(other)
        versions = [
            f for f in CLIPS if form and footage_of(CLIPS[f][0]) == footage_of(CLIPS[form][0])
        ]
        kinds = ["copy", "rename", "swap", "rewrap", "edit", "overwrite", "sort"] * 2
        match choice(
            [*kinds, "delete", "row", "fixes", "column", "sheets", "cache", "site", "disk"]
        ):
            case "copy":
                self.put(other, form)
            case "rename":
                self.put(other, form), self.put(name, None)
            case "swap":
                self.put(other, form), self.put(name, displaced)
            case "rewrap":
                self.put(other, choice(versions or [None])), self.put(name, choice([form, None]))
            case "edit":
                self.put(name, choice(versions or [None]))
            case "overwrite":
                self.put(name, choice(list(CLIPS)))
            case "delete":
                self.put(name, None)
            case "sort" if name in self.rows and other in self.rows:
                self.rows[name], self.rows[other] = self.rows[other], self.rows[name]
            case "row" if self.rows.pop(name, None) is None:
                self.rows[name] = self.first_rows[name]
            case "fixes":
                self.fixes.clear()
            case "column":
                self.columns = 5 - self.columns
            case "sheets":
                self.sheets += 1
            case "cache":
                shutil.rmtree(archive.cache)
                shutil.copytree(archive.stock / "cache", archive.cache)
            case "site":
                shutil.rmtree(archive.site, ignore_errors=True)
                self.pages = {}
            case "disk":
                archive.tapes = archive.tapes.rename(f"{archive.tapes}+")

    def build(self, mounted=True):
        rows = [("file", "title", "publish"), *((name, *row) for name, row in self.rows.items())]
        lines = (",".join(row[: self.columns]) for row in rows)
        return self.archive.build(
            None if mounted else [],
            catalogue=self.archive.sheet(f"c{self.sheets}.csv", *lines),
            corrections=self.archive.fixes(*self.fixes, name=f"f{self.sheets}.csv"),
        )

    def check(self):
        archive = self.archive
        assert not archive.played() & self.unplayed
        assert not archive.pictured() & (self.unplayed | self.unpictured)
        titles = archive.titles()
        pages = {address: set(map(footage_of, archive.played(address))) for address in titles}
        for address, footage in self.pages.items():
            assert pages.get(address) == footage
            assert titles[address] not in {t for f, t in TITLES.items() if f not in footage}
        return pages


@pytest.mark.parametrize("seed", range(int(os.environ.get("SITEGEN_SLIPS", "40"))))
def test_no_slip_publishes_what_was_withheld_or_loses_what_was_published(archive, seed):
    curator = Curator(archive, seed)
    assert not curator.build().failures
    curator.pages = curator.check()
    for _ in range(4):
        for _ in range(curator.random.choice([1, 1, 2, 3])):
            curator.slip()
        with suppress(SitegenError):
            failures = curator.build(mounted=curator.random.random() < 0.85).failures
            assert not [line for line in failures if "unexpected error" in line]
        curator.check()
