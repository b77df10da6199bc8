import { element, find } from "../video/common.js";
import { readFilm } from "../video/film.js";
import { startPage } from "../video/page.js";
import { startFrame } from "./frame.js";
import { listenForKeys } from "./keys.js";
import { createLines } from "./lines.js";
import { createMarking } from "./marking.js";
import { addPictureTools, createPictureTools } from "./picture-tools.js";

/**
 * @typedef {object} Marked What editor/views.py tells of the corrections, beside the film.
 * @property {number[]} kept
 * @property {number} poster
 * @property {boolean} posterChosen
 * @property {string[]} countRows Those that say how many pictures the page opens with.
 * @property {[number, number][]} programmes Of a whole tape.
 */

/** Show the film as corrected, and as many of its pictures as before. */
function showFilm(store, data) {
  const { film: old, level } = store.state;
  const film = readFilm(data);
  const fewest = film.total - 1;
  const sameCount = Math.max(film.total - (old.total - level), 0);
  const now = level === 0 ? 0 : level === old.defaultLevel ? film.defaultLevel : sameCount;
  store.update({ film, level: Math.min(now, fewest), opened: [] });
}

/** The curator can play what visitors cannot, and must be able to tell. */
function flagWithheld(store) {
  const flag = element("p", "withheld-flag");
  flag.textContent = "Withheld: visitors get a plain card";
  find(".screen").append(flag);
  store.watch(["film", "moment"], ({ film, moment }) => {
    flag.hidden = film.gapAt(moment)?.reason !== "withheld";
  });
}

addEventListener("DOMContentLoaded", () => {
  /** @type {Marked} */
  const marked = JSON.parse(find("#marked").textContent);
  const isTape = !find(".correcting");
  if (!isTape) addPictureTools();
  // A curator has to see every picture, since visitors can.
  if (!location.hash && !isTape) history.replaceState(null, "", "#level=0");
  const { store, player, pictures } = startPage();
  startFrame();
  const marking = createMarking(store, player, marked);
  const tools = isTape ? undefined : createPictureTools(store, player, pictures, marked);
  listenForKeys(player, createLines(store, player), tools);
  flagWithheld(store);
  addEventListener("saved", (/** @type {CustomEvent} */ { detail }) => {
    if (!detail.data) return;
    Object.assign(marked, detail.marked);
    showFilm(store, detail.data);
    marking.drawProgrammes();
    const { film } = store.state;
    find("video").poster = film.pictureOf(film.times.indexOf(marked.poster));
  });
  addEventListener("redrawn", () => {
    document.title = document.title.replace(/.*(?= – .* – )/, () => find("h1").textContent);
  });
});
