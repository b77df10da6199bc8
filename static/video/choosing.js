import { linkedPart } from "./address.js";
import { clamp, find, isModified, onClick, placeAt } from "./common.js";
import { uncover } from "./cover.js";

const DOUBLE_TAP_MS = 500;
const FINGER_PX = 30;

/**
 * Gives a function to call when a click has put something else under the pointer. The second
 * half of a double click or tap, which was not meant for that, is then dropped.
 */
function dropSecondTaps() {
  let first, byTouch;
  addEventListener("pointerdown", (event) => (byTouch = event.pointerType !== "mouse"), true);
  addEventListener("click", (event) => {
    if (!first || !event.detail || event.timeStamp - first.timeStamp > DOUBLE_TAP_MS) return;
    const distance = Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY);
    // Only a mouse's clicks are counted by every browser.
    if (distance > FINGER_PX || (!byTouch && event.detail === 1)) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
  return (click) => (first = click);
}

/**
 * Choosing what to play or open, by pointer and by keyboard.
 * @param {import("./store.js").Store} store
 * @param {import("./player.js").Player} player
 * @param {import("./pictures.js").Pictures} pictures
 * @param {(action: () => void) => void} step Makes an action one that Back undoes.
 */
export function listenForChoices({ state }, player, { grid, toggleGroup }, step) {
  const shown = () => state.film.shown(state);
  const noteChangeUnder = dropSecondTaps();

  function playPicture(place) {
    if (shown()[place]) player.play(state.film.partOf(shown()[place]));
  }

  function playNeighbour(by) {
    playPicture(state.moment === undefined ? 0 : placeAt(shown(), state.moment) + by);
  }

  /** Arrows move the focus. Sideways from the picture that is playing, they also play. */
  function moveFocus(tile, event) {
    const place = placeAt(shown(), tile.span.start);
    const sideways = { ArrowLeft: place - 1, ArrowRight: place + 1 }[event.key];
    const wanted = sideways ?? {
      ArrowUp: grid.placeBelow(place, -1), ArrowDown: grid.placeBelow(place, 1),
      Home: 0, End: Infinity,
    }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    if (sideways !== undefined && find("[aria-current]", tile)) playPicture(sideways);
    const next = grid.tileAt(clamp(wanted, 0, shown().length - 1));
    find("a", next).focus({ preventScroll: true });
    uncover(next);
  }

  onClick(".content", (event) => {
    const control = event.target.closest(".tile a, .lines a, .tile .open, .tile .close");
    if (!control || isModified(event)) return;
    event.preventDefault();
    const tile = control.closest(".tile");
    if (control.group || !state.unfolded) noteChangeUnder(event);
    if (control.group) return toggleGroup(control.group, tile);
    const part = tile?.span ? state.film.partOf(tile.span) : linkedPart(control, state.film);
    // Speech runs on from line to line, so a line of the transcript does not stop.
    step(() => player.play(tile ? part : { start: part.start }));
  });
  onClick("#previous", () => playNeighbour(-1));
  onClick("#next", () => playNeighbour(1));
  addEventListener("keydown", (event) => {
    if (isModified(event) || find(":is(input, textarea, select, video, #timeline):focus")) return;
    const tile = find("#grid .tile:focus-within");
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (tile) moveFocus(tile, event);
    else if (by) playNeighbour(by);
  });
  // These links would otherwise replace the fragment, and with it the state.
  onClick(".actions nav", (event) => {
    const section = event.target.hash && find(event.target.hash);
    if (!section) return;
    event.preventDefault();
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  });
}
