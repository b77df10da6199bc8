import { currentMarker, find, findAll, onClick, placeAt, topOf } from "./common.js";
import { freeArea, measureCover, uncover, uncoverFocus } from "./cover.js";
import { createGrid } from "./grid.js";
import { groupName } from "./levels.js";
import { createPlaces } from "./place.js";

/** @typedef {ReturnType<typeof createPictures>} Pictures */

/**
 * Draws the pictures from the state, and holds the visitor's place and focus while it does.
 * The page scrolls only when the visitor asks to see something; playing never moves it.
 * @param {import("./store.js").Store} store
 */
export function createPictures(store) {
  const { state } = store;
  const root = document.documentElement;
  const grid = createGrid();
  const places = createPlaces(store, grid);
  const placeOfTime = (time) => placeAt(state.film.shown(state), time);
  const tileOfTime = (time) => grid.tileAt(placeOfTime(time));
  // A phone's address bar changes the window's height as it scrolls, but not the root's.
  const screenSize = () => `${root.clientWidth} ${root.clientHeight}`;
  let tabStops = [];
  const markCurrent = currentMarker();
  let held, lastSize;

  /** The grid is one stop for the Tab key: a picture and its buttons. Arrows reach the others. */
  function setTabStop(tile) {
    for (const each of tabStops) each.tabIndex = -1;
    tabStops = findAll("a, button", tile);
    for (const each of tabStops) each.tabIndex = 0;
  }

  function highlight() {
    if (markCurrent(state.part && find("a", tileOfTime(state.moment)))) places.forget();
  }

  function draw(place) {
    const focused = find(".tile:focus-within", grid.element)?.span;
    grid.draw(state, placeOfTime(place.time), place.top);
    highlight();
    places.goTo(place);
    const tile = tileOfTime(focused ? focused.start : place.time);
    setTabStop(tile);
    if (focused) find("a", tile).focus({ preventScroll: true });
  }

  /** Show the most pictures that fit beneath the slider, leaving that where it is. */
  function fit() {
    const { top, bottom } = freeArea();
    const { columns, rowHeight } = grid.size();
    const { total } = state.film;
    const start = topOf(grid.element);
    held = { time: -Infinity, top: start < top || start > bottom - rowHeight ? top : start };
    const room = bottom - held.top;
    let count = Math.min(Math.max(Math.floor(room / rowHeight), 1) * columns, total);
    // Captions and chapters make some rows taller.
    do {
      store.update({ level: total - count, opened: [], fitted: true });
      grid.fillAll();
    } while (grid.element.offsetHeight > room && --count);
    held = undefined;
  }

  /** Open a group or close it, where it stands, and show the result. */
  function toggleGroup(group, tile) {
    const name = groupName(group);
    const isWithin = (other) => {
      const [first, last] = other.split("-").map(Number);
      return first >= group.first && last <= group.last;
    };
    const opening = !state.opened.includes(name);
    const others = state.opened.filter((other) => !isWithin(other));
    // Anchored on the grid's start if that is in view, since nothing above the group changes.
    const place = places.current();
    held = place.time < 0 ? place : { time: group.start, top: topOf(tile) };
    store.update({ opened: opening ? [...others, name] : others });
    held = undefined;
    const first = tileOfTime(group.start);
    uncover(first, tileOfTime(state.film.starts[group.last]));
    setTabStop(first);
    findAll(".open, .close", first).find((button) => groupName(button.group) === name)
      .focus({ preventScroll: true });
  }

  function resize() {
    measureCover();
    const size = screenSize();
    if (size === lastSize) return grid.displayBetween(0, innerHeight);
    const turned = parseInt(size) !== parseInt(lastSize);
    lastSize = size;
    const { time, top } = places.last();
    const unscrolled = time < 0 && { time, top: topOf(grid.element) };
    const place = unscrolled || { time, top: turned && time < Infinity ? freeArea().top : top };
    if (grid.measure()) draw(place);
    else if (turned) places.goTo(place);
    if (state.fitted) fit();
    if (state.fitted && time === Infinity) places.goTo(place);
    grid.displayBetween(0, innerHeight);
    uncoverFocus();
  }

  measureCover();
  lastSize = screenSize();
  draw({ time: -Infinity, top: topOf(grid.element) });
  store.watch(["film", "level", "opened"], () => draw(held ?? places.current()));
  store.watch(["moment"], highlight);
  store.watch(["unfolded"], () => {
    measureCover();
    uncoverFocus();
  });

  onClick("#fit", fit);
  addEventListener("resize", resize);
  addEventListener("focusin", () => {
    const tile = find(".tile:focus-within", grid.element);
    if (tile) setTabStop(tile);
    // The browser's own scrolling comes after this event, and knows less of what is covered.
    requestAnimationFrame(uncoverFocus);
  });
  addEventListener("keydown", ({ key }) => {
    const tile = key === "Tab" && !find(":focus", grid.element) && places.tileInView();
    if (tile) setTabStop(tile);
  });

  return {
    grid,
    toggleGroup,
    place: places.current,
    returnTo: places.goTo,
    /** Bring the picture of this time to the middle of the screen, unless it is in view. */
    reveal(time) {
      const { top, bottom } = freeArea();
      const box = tileOfTime(time).getBoundingClientRect();
      if (box.top >= top && box.bottom <= bottom) return;
      places.goTo({ time, top: (top + bottom - box.height) / 2 });
    },
  };
}
