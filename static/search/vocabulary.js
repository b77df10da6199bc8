// A query's words as a vector, by the rule of `read`, `aim` and `least_best` in recognise/vocabulary.py.

import { findSorted, load, settings } from "./data.js";
import { readVector } from "./looks.js";
import { wordsOf } from "./words.js";

const MOST_WORDS = 40;

/** The rows of the query's terms, the longest first at each word, and the words that are unknown. */
async function readTerms(query, { firsts, ignored, longestTerm }) {
  const words = wordsOf(query).slice(0, MOST_WORDS);
  const starting = await Promise.all(words.map((_, first) => Promise.all(
    words.slice(first, first + longestTerm).map((_, more) =>
      findSorted("terms", firsts, words.slice(first, first + more + 1).join(" "), settings.vocabulary)))));
  const [rows, unknown] = [[], []];
  for (let place = 0; place < words.length;) {
    const [term = words[place], row] = starting[place].filter(Boolean).at(-1) ?? [];
    if (row !== undefined) rows.push(row);
    else if (!ignored.includes(term)) unknown.push(term);
    place += term.split(" ").length;
  }
  return { rows, unknown };
}

/**
 * It has no vector if the words do not describe a picture. `strictness` scales the site's floor.
 * @returns {Promise<{vector?: Float32Array, strictness?: number, unknown: string[]}>}
 */
export async function meaningOf(query) {
  const source = settings.vocabulary;
  const index = await load("index", source);
  // A video's folder may have been moved into a site with another vocabulary.
  if (index.version !== source.version) throw new Error("The vocabulary is not this page's");
  const { rows, unknown } = await readTerms(query, index);
  if (rows.length <= unknown.length) return { unknown };
  const size = index.wordsInAFile;
  const known = await Promise.all([...new Set(rows)].map(async (row) =>
    (await load(`vectors-${Math.floor(row / size)}`, source))[row % size]));
  if (!known.some(([, isVisible]) => isVisible)) return { unknown };
  const sum = known.map(([written]) => readVector(written))
    .reduce((total, vector) => total.map((value, axis) => value + vector[axis]));
  const length = Math.hypot(...sum);
  const doubt = known.reduce((total, [, , each]) => total + each, 0) / known.length;
  const strictness = index.strictness.slice(0, known.length).at(-1) * doubt;
  return { vector: sum.map((value) => value / length), strictness, unknown };
}
