"""Sort frames of videos into indoor/, outdoor/ and closeup/, for `sitegen train scenes`.

    python -m sitegen.training.label_scenes OUTPUT VIDEO...

The frames are model-labelled, by google/siglip-base-patch16-224. Those that it finds doubtful, or
takes for titles or blanks, are left out. It needs torch, transformers and sentencepiece, which
sitegen does not install.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel, AutoProcessor

from sitegen.training.folders import video_frames

MODEL = "google/siglip-base-patch16-224"
SECONDS_BETWEEN_FRAMES = 1.0
LEAST_CHANGE = 12  # Mean levels. A frame nearer than this to one already taken adds nothing.
MOST_FRAMES_A_VIDEO = 100
LEAST_CERTAINTY = 0.7
PROMPTS = {
    "indoor": [
        "an indoor scene",
        "the interior of a room",
        "people inside a building",
        "a wide shot inside a hall or a studio",
    ],
    "outdoor": [
        "an outdoor scene",
        "a landscape",
        "people outdoors",
        "a wide shot of a street or a road",
    ],
    "closeup": [
        "a close-up of a face",
        "a close-up of an object",
        "a close-up of an animal",
        "a close-up of hands",
    ],
    "neither": ["a title card with text", "a logo", "a blank screen", "a television test pattern"],
}


def varied_frames(video: Path) -> list[Image.Image]:
    frames = []
    miniatures: list[np.ndarray] = []
    for picture in video_frames(video, SECONDS_BETWEEN_FRAMES):
        frame = Image.fromarray(picture)
        miniature = np.asarray(frame.resize((16, 12)), float)
        if all(abs(miniature - seen).mean() >= LEAST_CHANGE for seen in miniatures):
            frames.append(frame)
            miniatures.append(miniature)
    chosen = np.linspace(0, len(frames) - 1, min(len(frames), MOST_FRAMES_A_VIDEO))
    return [frames[round(index)] for index in chosen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path)
    parser.add_argument("videos", type=Path, nargs="+")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    model = AutoModel.from_pretrained(MODEL, dtype=torch.bfloat16)
    processor = AutoProcessor.from_pretrained(MODEL)

    texts = [f"This is a photo of {prompt}." for group in PROMPTS.values() for prompt in group]
    tokens = processor(text=texts, padding="max_length", return_tensors="pt")
    meanings = torch.nn.functional.normalize(model.text_model(**tokens).pooler_output.float())
    for video in arguments.videos:
        for index, frame in enumerate(varied_frames(video)):
            pixels = processor(images=frame, return_tensors="pt").pixel_values.bfloat16()
            seen = torch.nn.functional.normalize(model.vision_model(pixels).pooler_output.float())
            shares = (seen @ meanings.T * model.logit_scale.exp()).softmax(dim=1)
            certainty, best = shares.reshape(len(PROMPTS), -1).sum(dim=1).max(dim=0)
            label = list(PROMPTS)[best]
            if certainty >= LEAST_CERTAINTY and label != "neither":
                folder = arguments.output / label / video.stem
                folder.mkdir(parents=True, exist_ok=True)
                frame.save(folder / f"{index:03}.png")


if __name__ == "__main__":
    main()
