import { clock, element, find, findAll, placeOf, topOf } from "./common.js";
import { rowsOf } from "./rows.js";
import { createTiles } from "./tiles.js";

// Up to these numbers of pictures, all rows are filled, for the browser's Find and for screen
// readers: at once, or when the slider has come to rest.
const FILLED_AT_ONCE = 60;
const FILLED_AT_REST = 400;
const REST_MS = 400;

function headingFor({ title, start }, columns) {
  const heading = element("h3", "chapter");
  heading.append(element("bdi", "", { textContent: title }), " ");
  heading.append(element("span", "", { textContent: clock(start) }));
  heading.style.setProperty("--columns", columns);
  return heading;
}

/** @typedef {ReturnType<typeof createGrid>} Grid */

/**
 * The pictures, in rows. Rows are filled as they come near the screen, so a long level costs no
 * more than a short one. Only the pictures near the screen are displayed, as browsers would
 * otherwise load several screens ahead. Nothing here scrolls.
 */
export function createGrid() {
  const grid = find("#grid");
  const model = find(".tile", grid);
  const boxes = []; // An element for each row.
  const filled = new Set();
  let film, tileFor, spans, rows, columns, rowHeight, timer;

  /** The style sheet decides the layout: ask it, with one tile. True if the columns changed. */
  function measure() {
    const before = columns;
    const probe = grid.appendChild(element("div", "tiles"));
    probe.appendChild(element("div", "tile")).appendChild(element("a", ""))
      .append(element("time", "", { textContent: "0" }));
    columns = getComputedStyle(probe).gridTemplateColumns.split(" ").length;
    rowHeight = probe.getBoundingClientRect().height;
    probe.remove();
    grid.style.setProperty("--block-height", `${rowHeight}px`);
    return columns !== before;
  }

  function fillRow(number) {
    const box = boxes[number];
    if (filled.has(box)) return box;
    const { from, to, headings } = rows[number];
    for (let place = from; place < to; place++) {
      if (headings.has(place)) {
        const next = [...headings.keys()].find((other) => other > place) ?? from + columns;
        box.append(headingFor(headings.get(place), next - place));
      }
      box.append(tileFor(spans[place]));
    }
    box.classList.add("tiles");
    filled.add(box);
    return box;
  }

  const fillAll = () => rows.forEach((_, number) => fillRow(number));
  const rowOf = (place) => placeOf(rows, (row) => row.from, place);

  function displayRows(first, last) {
    const tiles = [];
    for (let number = Math.max(first, 0); number <= last && number < rows.length; number++) {
      tiles.push(...findAll(".tile", fillRow(number)));
    }
    for (const tile of tiles) tile.classList.add("near");
    return tiles;
  }

  grid.replaceChildren();
  measure();

  return {
    element: grid,
    measure,
    fillAll,
    size: () => ({ columns, rowHeight }),
    /** @param {import("./store.js").State} state */
    draw(state) {
      if (film !== state.film) tileFor = createTiles(model, (film = state.film));
      spans = film.shown(state);
      rows = rowsOf(spans, columns, film);
      for (const box of filled) box.replaceChildren();
      filled.clear();
      for (const box of boxes.splice(rows.length)) box.remove();
      rows.forEach(({ headings }, number) => {
        const box = (boxes[number] ??= grid.appendChild(element("div", "")));
        const className = headings.size ? "headed" : "";
        if (box.className !== className) box.className = className;
      });
      clearTimeout(timer);
      if (spans.length <= FILLED_AT_ONCE) fillAll();
      else if (spans.length <= FILLED_AT_REST) timer = setTimeout(fillAll, REST_MS);
    },
    tileAt(place) {
      fillRow(rowOf(place));
      return tileFor(spans[place]);
    },
    /** The place `by` rows below or above, in the same column if that row reaches so far. */
    placeBelow(place, by) {
      const number = rowOf(place);
      const row = rows[number + by];
      return row ? Math.min(row.from + place - rows[number].from, row.to - 1) : place;
    },
    /** Display and give the tiles of the rows that reach between two heights on the screen. */
    displayBetween(top, bottom) {
      return displayRows(placeOf(boxes, topOf, top), placeOf(boxes, topOf, bottom));
    },
    /** Display the screenful in which a picture will be at `top`, without waiting for a layout. */
    displayAround(place, top) {
      const rowAt = (height) => rowOf(place) + Math.floor((height - top) / rowHeight);
      displayRows(rowAt(0), rowAt(innerHeight));
    },
  };
}
