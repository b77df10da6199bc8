/**
 * @typedef {object} Row
 * @property {number} from The place of its first picture among those shown.
 * @property {number} to The place after its last.
 * @property {{chapter: object, place: number}[]} chapters Those that begin in it, and where.
 * @property {any[]} [tiles] Once the grid has filled it.
 */

/**
 * Break the pictures shown into rows. A chapter starts a row, unless all of it fits beside the
 * chapter before. A level with fewer pictures than chapters has no room for headings.
 * @param {import("./levels.js").Span[]} spans
 * @param {import("./film.js").Film} film
 * @returns {Row[]}
 */
export function rowsOf(spans, columns, film) {
  const hasRoom = spans.length >= film.chapters.length;
  const chapters = spans.map(({ index }) => hasRoom && film.chapterAt(film.times[index]));
  const rows = [];
  chapters.forEach((chapter, place) => {
    const row = rows.at(-1);
    const begins = chapter && chapter !== chapters[place - 1];
    const hasCell = row && place < row.from + columns;
    const fitsBeside = hasCell && row.chapters.length && chapters[row.from + columns] !== chapter;
    if (begins ? !fitsBeside : !hasCell) rows.push({ from: place, chapters: [] });
    if (begins) rows.at(-1).chapters.push({ chapter, place });
    rows.at(-1).to = place + 1;
  });
  return rows;
}
