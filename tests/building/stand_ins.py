"""Stand-ins for the models. They name the scenes of what they are given, so a leak shows."""

import os
from pathlib import Path

import cv2
import numpy as np

from sitegen.errors import SitegenError
from sitegen.recognise import text_sifting
from sitegen.recognise.text_sightings import Box, Sighting
from sitegen.store.findings import Recognised
from sitegen.summary import Cue, ScreenText, Subtitles
from sitegen.workers import recognising
from tests.building.helpers import scene_of, scenes_in

SAID = ("almond", "bread", "cider", "dough", "elder", "flour", "gravy", "honey", "icing")
WRITTEN = (
    "Amber",
    "Bronze",
    "Copper",
    "Diamond",
    "Emerald",
    "Flint",
    "Granite",
    "Jasper",
    "Marble",
)
WORKER = """
from tests.building import stand_ins
stand_ins.put_in(setattr)
from sitegen.workers.program import main
main()
"""


def look_of(scene):
    return np.random.default_rng(scene).integers(-40, 40, 768, np.int8).tobytes()


def calls():
    """What has been loaded and done, in any process."""
    log = Path(os.environ["STAND_IN_LOG"])
    return log.read_text().splitlines() if log.exists() else []


def _note(line):
    with Path(os.environ["STAND_IN_LOG"]).open("a") as log:
        print(line, file=log)


def _seconds(folder, piece):
    scenes = scenes_in((folder / "video.mp4").read_bytes())
    seconds = ((at, scenes[25 * at + 12]) for at in range(int(piece.start), round(piece.end)))
    return [(at, scene) for at, scene in seconds if scene is not None]


def _speech(folder, piece):
    cues = (Cue(at + 0.1, at + 0.9, SAID[scene]) for at, scene in _seconds(folder, piece))
    return Recognised(speech=Subtitles("en", tuple(cues), automatic=True))


def _text(folder, piece):
    box = Box(0.3, 0.4, 0.7, 0.55)
    return Recognised(
        text=tuple(
            Sighting(at + 0.1, at + 0.9, f"{WRITTEN[scene]} Street", 0.99, box, at + 0.5, 3)
            for at, scene in _seconds(folder, piece)
        )
    )


def _pictures(folder, piece):
    return Recognised(look=look_of(scene_of(cv2.imread(str(folder / piece.image))[..., ::-1])))


def _unsifted(sightings, duration):
    return tuple(ScreenText(each.start, each.end, each.text, card=True) for each in sightings)


def put_in(set_attribute):
    def loader(kind, find):
        def model(folder, pieces, progress):
            if folder.name == "half" and pieces[0].start:
                raise SitegenError("the model gave up.")
            for piece in pieces:
                _note(f"{kind} {folder.name} {piece.image or piece.start}")
            return [find(folder, piece) for piece in pieces]

        def load(name, *_):
            if name == "absent":
                raise SitegenError("absent: no such model.")
            _note(f"load {kind}")
            return model

        return load

    for kind, find in {"speech": _speech, "text": _text, "pictures": _pictures}.items():
        set_attribute(recognising, f"_load_{kind}", loader(kind, find))
    set_attribute(text_sifting, "sift", _unsifted)
