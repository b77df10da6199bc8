// Loading the files that site/collection_files.py writes, when they are first needed.

import { fill, find, placeOf } from "../video/common.js";

/**
 * @typedef {object} Videos What sorting and filtering need. A video is its place in title order.
 * @property {number[]} dates Each video's rank by date, or 0 if it has none.
 * @property {number[]} seconds
 * @property {{name: string, values: string[], videos: number[][]}[]} facets
 * @property {number[]} cards The first video of each file of cards.
 *
 * @typedef {object} Kind One kind of text, as numbered lines.
 * @property {string} name
 * @property {[string, string, number][]} shards Each file of words: its first, last and bytes.
 * @property {string} [pieces] The first line of each file of lines, as packed steps.
 * @property {string} [counts] How many lines each video has, packed. Without it, each has one.
 *
 * @typedef {{title: Kind, catalogue: Kind, moments: Kind[], spellings?: object}} Index
 */

const [BASE, LAST_ZERO, LEADING_ZERO] = [45, 35, 80];

export const settings = JSON.parse(find("#settings").textContent);
export const say = (name, values = {}) => fill(settings.words[name], values);
export const sayCount = (count, one, many) => (count ? say(count === 1 ? one : many, { count }) : "");

const loads = new Map();

/**
 * A page on disk cannot fetch, so each file is a script that leaves its value on its element.
 * The page that `sitegen share` writes holds them all.
 */
export function load(name, { folder, version } = settings) {
  const src = `${folder}/${name}.js?v=${version}`;
  if (!loads.has(src)) {
    loads.set(src, settings.held?.[name] ?? new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = src;
      script.onload = script.onerror = () => {
        script.remove();
        if ("value" in script) return resolve(script.value);
        loads.delete(src);
        reject(new Error(`Could not load ${name}`));
      };
      document.head.append(script);
    }));
  }
  return loads.get(src);
}

/** One row of a table whose files begin at the rows `firsts`. */
export async function loadRow(table, firsts, row) {
  const piece = placeOf(firsts, (first) => first, row);
  return (await load(`${table}-${piece}`))[row - firsts[piece]];
}

/** The row, if any, with this key in a sorted table whose files begin at the keys `firsts`. */
export async function findSorted(table, firsts, key, source = settings) {
  const rows = firsts.length ? await load(`${table}-${placeOf(firsts, (first) => first, key)}`, source) : [];
  return rows.find(([each]) => each === key);
}

/** The running totals of packed numbers. */
export function unpack(packed) {
  const totals = [];
  for (let place = 0, number = 0, total = 0; place < packed.length; place++) {
    const code = packed.charCodeAt(place);
    if (code >= LEADING_ZERO) number = (number + code - LEADING_ZERO) * BASE;
    else {
      totals.push(total += number + code - LAST_ZERO);
      number = 0;
    }
  }
  return totals;
}
