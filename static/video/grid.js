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

/** A child that stays is left alone, which is far quicker than adding it again. */
function setChildren(parent, wanted) {
  const staying = new Set(wanted);
  for (const child of [...parent.children]) if (!staying.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/** @typedef {ReturnType<typeof createGrid>} Grid */

/**
 * The pictures, as cells that flow through one CSS grid. Rows are filled as they come near the
 * screen, and one blank cell stands for each run of the others, so a long level costs no more than
 * a short one. Only the pictures near the screen are displayed, as browsers would otherwise load
 * several screens ahead.
 */
export function createGrid() {
  const grid = find("#grid");
  const model = find(".tile", grid);
  const cells = element("div", "tiles placed");
  find("a", model).tabIndex = -1;
  find("img", model).removeAttribute("src"); // Or each copy would first fetch the model's picture.
  find(".caption", model).textContent = "";
  let film, tileFor, headings, spans, rows, columns, rowHeight, timer;

  /** The style sheet decides the layout: ask it, with one tile. True if the columns changed. */
  function measure() {
    const before = columns;
    const probe = grid.appendChild(element("div", "tiles"));
    probe.append(model);
    columns = getComputedStyle(probe).gridTemplateColumns.split(" ").length;
    rowHeight = probe.getBoundingClientRect().height;
    probe.remove();
    cells.style.setProperty("--row-height", `${rowHeight}px`);
    return columns !== before;
  }

  /** A row's cells as they are read, each heading before its picture. */
  function cellsOf({ from, chapters, tiles = [] }) {
    const read = [...tiles];
    chapters.forEach(({ chapter, place }, number) => {
      const heading = headings.get(chapter);
      const end = chapters[number + 1]?.place ?? from + columns;
      heading.style.gridColumn = `${place - from + 1} / span ${end - place}`;
      heading.style.order = 2 * spans[from].index - 1; // On the screen, before all of the row.
      read.splice(place - from + number, 0, heading);
    });
    return read;
  }

  /** Make the grid hold the filled rows, all headings, and blank cells for the rest. */
  function arrange() {
    const wanted = [];
    rows.forEach((row, number) => {
      for (const cell of cellsOf(row)) wanted.push(Object.assign(cell, { row: number }));
      if (row.tiles) return;
      if (wanted.at(-1)?.rowCount) wanted.at(-1).rowCount++;
      else wanted.push(element("div", "blank", { row: number, rowCount: 1 }));
    });
    for (const { row, rowCount, style } of wanted) {
      if (rowCount) style.cssText = `--rows: ${rowCount}; order: ${2 * spans[rows[row].from].index}`;
    }
    setChildren(cells, wanted);
  }

  /** Fill the rows from `first` to `last`, and give their tiles. */
  function fillRows(first, last) {
    const chosen = rows.slice(Math.max(first, 0), Math.max(last + 1, 0));
    const empty = chosen.filter((row) => !row.tiles);
    for (const row of empty) row.tiles = spans.slice(row.from, row.to).map(tileFor);
    if (empty.length) arrange();
    return chosen.flatMap((row) => row.tiles);
  }

  function display(first, last) {
    const tiles = fillRows(first, last);
    for (const tile of tiles) tile.classList.toggle("near", true);
    return tiles;
  }

  const fillAll = () => fillRows(0, rows.length);
  const rowOf = (place) => placeOf(rows, (row) => row.from, place);

  function rowAt(height) {
    const cell = cells.children[placeOf(cells.children, topOf, height)];
    const rowsDown = Math.floor((height - topOf(cell)) / rowHeight);
    return cell.row + Math.min(rowsDown, (cell.rowCount ?? 1) - 1);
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
      }
      spans = film.shown(state);
      rows = rowsOf(spans, columns, film);
      clearTimeout(timer);
      if (spans.length <= FILLED_AT_ONCE) fillAll();
      else if (spans.length <= FILLED_AT_REST) timer = setTimeout(fillAll, REST_MS);
      const rowNear = (height) => rowOf(place) + Math.floor((height - top) / rowHeight);
      // With none in view, the rows of the last level would otherwise stay.
      if (!display(rowNear(0), rowNear(innerHeight)).length) arrange();
    },
    tileAt(place) {
      const row = rowOf(place);
      return fillRows(row, row)[place - rows[row].from];
    },
    /** The place `by` rows below or above, in the same column if that row reaches so far. */
    placeBelow(place, by) {
      const number = rowOf(place);
      const row = rows[number + by];
      return row ? Math.min(row.from + place - rows[number].from, row.to - 1) : place;
    },
    /** Display and give the tiles of the rows that reach between two heights on the screen. */
    displayBetween: (top, bottom) => display(rowAt(top), rowAt(bottom)),
  };
}
