import { createCaptions } from "./captions.js";
import { listenForChoices } from "./choosing.js";
import { createCiting } from "./cite.js";
import { followHistory } from "./history.js";
import { createPictures } from "./pictures.js";
import { startPlayback } from "./playback.js";
import { preparePrinting } from "./print.js";
import { createSlider } from "./slider.js";
import { createSummary } from "./summary.js";
import { createTranscript } from "./transcript.js";

/** Bring the video's page to life. What it gives is all that a further script needs. */
export function startPage() {
  const { store, player } = startPlayback();
  createTranscript(store);
  createCaptions(store);
  createSummary(store, player);
  createCiting(store, player);
  createSlider(store);
  const pictures = createPictures(store);
  preparePrinting(pictures.grid);
  document.documentElement.classList.add("ready");
  const { step } = followHistory(store, player, pictures);
  listenForChoices(store, player, pictures, step);
  return { store, player, pictures, step };
}
