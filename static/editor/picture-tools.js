import { clock, find, findAll, onClick } from "../video/common.js";
import { askText } from "./asking.js";
import { isSecondClick } from "./frame.js";
import { frameOnScreen } from "./marking.js";
import { refuse } from "./messages.js";
import { save } from "./server.js";

/** Call this before the page starts, as that copies every tile from the first. */
export function addPictureTools() {
  find("#grid .tile").append(find("#picture-tools").content.cloneNode(true));
}

/**
 * The buttons under each picture, and those that act on the frame on screen.
 * @param {import("../video/store.js").Store} store
 * @param {import("../video/player.js").Player} player
 * @param {import("../video/pictures.js").Pictures} pictures
 * @param {import("./video.js").Marked} marked
 */
export function createPictureTools(store, player, pictures, marked) {
  const { state } = store;
  const grid = pictures.grid.element;
  const timeOf = (tile) => state.film.times[tile.span.index];
  const isOn = {
    keep: (time) => marked.kept.includes(time),
    poster: (time) => marked.posterChosen && marked.poster === time,
  };

  function label(tile) {
    const { film } = state;
    tile.classList.toggle("in-opening", film.lastLevels[tile.span.index] >= film.defaultLevel);
    tile.classList.toggle("is-poster", timeOf(tile) === marked.poster);
    find(".tools", tile).role = "group";
    find(".tools", tile).ariaLabel = `Picture at ${clock(timeOf(tile))}`;
    for (const [tool, isOnAt] of Object.entries(isOn)) {
      find(`[data-tool=${tool}]`, tile).ariaPressed = isOnAt(timeOf(tile));
    }
  }

  function use(tool, tile) {
    if (!tile) return refuse("Choose a picture first.");
    const [{ film }, { index }, time] = [state, tile.span, timeOf(tile)];
    if (tool !== "caption") {
      tile.ariaBusy = true;
      const saving = save({ action: tool, time, on: !isOn[tool]?.(time) });
      return saving.then(() => (tile.ariaBusy = null));
    }
    const asked = { heading: `The picture at ${clock(time)}`, label: "Caption" };
    askText(
      { ...asked, text: film.captions[index], picture: film.pictureOf(index) },
      (text) => ({ action: "caption", time, text }),
    );
  }

  async function addFrame() {
    const { film, moment } = state;
    if (moment === undefined) return refuse("Play the video to the frame that you want first.");
    const isOnScreen = (time) => time <= moment && moment < time + film.frameLength;
    const time = film.times.find(isOnScreen) ?? Math.min(moment, film.duration - film.margin);
    if (await save({ action: "keep", time })) pictures.reveal(time + 0.001);
  }

  function addChapter() {
    player.pause();
    const time = frameOnScreen(state).start;
    askText(
      { heading: `A chapter from ${clock(time)}`, label: "Name" },
      (text) => ({ action: "chapter", time, text }),
    );
  }

  // Rows of pictures are filled as they come near the screen.
  new MutationObserver((changes) => {
    const added = changes.flatMap(({ addedNodes }) => [...addedNodes]);
    added.filter((node) => "span" in node).forEach(label);
  }).observe(grid, { childList: true, subtree: true });
  findAll(".tile", grid).forEach(label);

  grid.addEventListener("click", (event) => {
    const button = event.target.closest("[data-tool]");
    if (button && !isSecondClick(event)) use(button.dataset.tool, button.closest(".tile"));
  });
  onClick("#add-frame", addFrame);
  onClick("#add-chapter", addChapter);

  const countShown = () => state.film.total - state.level;
  store.watch(["film", "level"], ({ film, level }) => {
    const opening = `Visitors first see ${film.total - film.defaultLevel}`;
    const isSo = level === film.defaultLevel;
    find("#open-so").textContent = isSo ? opening : `${opening}: show them these ${countShown()}`;
    find("#open-so").ariaDisabled = isSo;
    find("#open-as-found").hidden = !marked.countRows.length;
  });
  onClick("#open-so", () => {
    if (state.level !== state.film.defaultLevel) save({ action: "pictures", count: countShown() });
  });
  onClick("#open-as-found", () => save({ action: "remove", rows: marked.countRows }));

  return {
    /** Use a tool on the picture that has the focus, or else on the one that is playing. */
    useOnChosen(tool) {
      use(tool, find(".tile:focus-within", grid) ?? find(".tile:has([aria-current])", grid));
    },
  };
}
