import { placeAt, topOf } from "./common.js";
import { freeArea } from "./cover.js";

/**
 * @typedef {object} Place Where the visitor is on the page, in terms that outlast its layout.
 * @property {number} time Of a picture. -Infinity is the grid's start, and Infinity its end.
 * @property {number} top How far down the screen that is.
 */

/**
 * Telling where the visitor is among the pictures, and going back there.
 * @param {import("./store.js").Store} store
 * @param {import("./grid.js").Grid} grid
 */
export function createPlaces({ state }, grid) {
  const gridBox = () => grid.element.getBoundingClientRect();
  /** @type {Place} Where the visitor was when the page last scrolled or was drawn. */
  let last;
  let keptAt; // How far `goTo` left the page scrolled, until the visitor moves on.

  /** The tile that the visitor attends to: the focused, the playing or the top one in view. */
  function tileInView() {
    const { top, bottom } = freeArea();
    const half = grid.size().rowHeight / 2;
    const seen = grid.displayBetween(top, bottom)
      .filter((tile) => topOf(tile) > top - half && topOf(tile) < bottom - half);
    const having = (selector) => seen.find((tile) => tile.querySelector(selector));
    return having(":focus") ?? having("[aria-current]") ?? seen[0];
  }

  /** @returns {Place} */
  function current() {
    // Choosing afresh at each step of the slider would drift. During a drag, even asking how far
    // the page has scrolled would lay it out once more.
    if (keptAt >= 0 && (state.sliding || keptAt === scrollY)) return last;
    const { top, bottom } = freeArea();
    if (gridBox().top > top + 1) return { time: -Infinity, top: gridBox().top };
    const tile = tileInView();
    if (!tile) return { time: Infinity, top: gridBox().bottom };
    const playing = tile.querySelector("[aria-current]");
    return {
      time: playing ? state.moment : state.film.times[tile.span.index],
      top: Math.min(topOf(tile), bottom - grid.size().rowHeight),
    };
  }

  /** @param {Place} place */
  function goTo(place) {
    const { time, top } = place;
    if (Number.isFinite(time)) {
      const tile = grid.tileAt(placeAt(state.film.shown(state), time));
      // Above the grid's start the slider would come unpinned, and slip from under the finger.
      const least = Math.min(gridBox().top - freeArea().top, 0);
      scrollBy(0, Math.max(topOf(tile) - top, least));
    } else {
      scrollBy(0, gridBox()[time < 0 ? "top" : "bottom"] - top);
    }
    last = place;
    keptAt = scrollY;
    grid.displayBetween(0, innerHeight);
  }

  const forget = () => (keptAt = undefined);

  addEventListener("scroll", () => {
    if (keptAt === scrollY) return;
    forget();
    last = current();
    const ahead = grid.size().rowHeight;
    grid.displayBetween(-ahead, innerHeight + ahead);
  });

  return { current, last: () => last, goTo, tileInView, forget };
}
