import { clock, element, find, placeOf, topOf } from "./common.js";
import { rowsOf } from "./rows.js";
import { createTiles } from "./tiles.js";

// Up to these numbers of pictures, all rows are filled, for the browser's Find and for screen
// readers: at once, or when the slider has come to rest.
const FILLED_AT_ONCE = 60;
const FILLED_AT_REST = 400;
const REST_MS = 400;

function headingFor({ title, start }) {
  const heading = element("h3", "chapter");
  heading.append(element("bdi", "", { textContent: title }), " ");
  heading.append(element("span", "", { textContent: clock(start) }));
  return heading;
}

/** @typedef {ReturnType<typeof createGrid>} Grid */

/**
 * The pictures, as cells of one CSS grid whose empty rows keep their height. Rows are filled as
 * they come near the screen, so a long level costs no more than a short one. Only the pictures
 * near the screen are displayed, as browsers would otherwise load several screens ahead.
 */
export function createGrid() {
  const grid = find("#grid");
  const model = find(".tile", grid);
  const cells = element("div", "tiles placed");
  const foot = element("div", ""); // Holds the last row open.
  let film, tileFor, headings, spans, rows, columns, rowHeight, timer;
  let stale = new Set();

  /** The style sheet decides the layout: ask it, with one tile. True if the columns changed. */
  function measure() {
    const before = columns;
    const probe = grid.appendChild(element("div", "tiles"));
    probe.appendChild(element("div", "tile")).appendChild(element("a", ""))
      .append(element("time", "", { textContent: "0" }));
    columns = getComputedStyle(probe).gridTemplateColumns.split(" ").length;
    rowHeight = probe.getBoundingClientRect().height;
    probe.remove();
    cells.style.gridAutoRows = `auto minmax(${rowHeight}px, auto)`; // Headings, then pictures.
    return columns !== before;
  }

  /** A cell that stays in the page is left alone there, which is far quicker than adding it. */
  function put(cell, order, row, area) {
    stale.delete(cell);
    if (cell.area !== area) cell.style.gridArea = area;
    if (!cell.isConnected || cell.order !== order) {
      const before = cells.children[placeOf(cells.children, (each) => each.order, order)];
      if (before?.order <= order) before.after(cell);
      else cells.prepend(cell);
    }
    return Object.assign(cell, { order, row, area });
  }

  function fillRow(row) {
    const { from, to } = rows[row];
    return spans.slice(from, to).map((span, column) =>
      put(tileFor(span), span.index, row, `${2 * row + 2} / ${column + 1}`));
  }

  function putHeadings({ from, chapters }, row) {
    chapters.forEach(({ chapter, place }, number) => {
      const end = chapters[number + 1]?.place ?? from + columns;
      const area = `${2 * row + 1} / ${place - from + 1} / auto / span ${end - place}`;
      put(headings.get(chapter), spans[place].index - 0.5, row, area);
    });
  }

  const fillAll = () => rows.forEach((_, row) => fillRow(row));
  const rowOf = (place) => placeOf(rows, (row) => row.from, place);

  /** Between the cells that are in the page, the rows are empty and so all of one height. */
  function rowAt(height) {
    const cell = cells.children[placeOf(cells.children, topOf, height)];
    const { top, bottom } = cell.getBoundingClientRect();
    if (height < top) return cell.row - Math.ceil((top - height) / rowHeight);
    const end = bottom + (cell.matches("h3") ? rowHeight : 0);
    return cell.row + Math.ceil(Math.max(height - end, 0) / rowHeight);
  }

  function displayRows(first, last) {
    const tiles = [];
    for (let row = Math.max(first, 0); row <= last && row < rows.length; row++) {
      tiles.push(...fillRow(row));
    }
    for (const tile of tiles) tile.classList.toggle("near", true);
    return tiles;
  }

  grid.replaceChildren(cells);
  measure();

  return {
    element: grid,
    measure,
    fillAll,
    size: () => ({ columns, rowHeight }),
    /**
     * Draw the state, and display the screenful in which the picture at `place` will be at `top`.
     * @param {import("./store.js").State} state
     */
    draw(state, place, top) {
      if (film !== state.film) {
        film = state.film;
        tileFor = createTiles(model, film);
        headings = new Map(film.chapters.map((chapter) => [chapter, headingFor(chapter)]));
        cells.replaceChildren();
      }
      spans = film.shown(state);
      rows = rowsOf(spans, columns, film);
      stale = new Set(cells.children);
      put(foot, Infinity, rows.length - 1, `${2 * rows.length} / 1`);
      rows.forEach(putHeadings);
      const rowNear = (height) => rowOf(place) + Math.floor((height - top) / rowHeight);
      displayRows(rowNear(0), rowNear(innerHeight));
      clearTimeout(timer);
      if (spans.length <= FILLED_AT_ONCE) fillAll();
      else if (spans.length <= FILLED_AT_REST) timer = setTimeout(fillAll, REST_MS);
      for (const cell of stale) cell.remove();
    },
    tileAt(place) {
      const tile = tileFor(spans[place]);
      if (!tile.isConnected) fillRow(rowOf(place));
      return tile;
    },
    /** The place `by` rows below or above, in the same column if that row reaches so far. */
    placeBelow(place, by) {
      const number = rowOf(place);
      const row = rows[number + by];
      return row ? Math.min(row.from + place - rows[number].from, row.to - 1) : place;
    },
    /** Display and give the tiles of the rows that reach between two heights on the screen. */
    displayBetween: (top, bottom) => displayRows(rowAt(top), rowAt(bottom)),
  };
}
