// Finding the pictures closest to a vector. site/search_cells.py explains what is read.

import { placeOf } from "../video/common.js";
import { load, settings, unpack } from "./data.js";
import { dot, loadLook } from "./looks.js";

/** @typedef {{video: number, picture: number, score: number}} Found */

// How many pictures are kept; and, of a large archive, how many bytes of sketches are read, and how
// many pictures then in full. Each step of "Look further" multiplies all three.
const [MOST_FOUND, SKETCH_BYTES, LOOKS_READ] = [100, 230_000, 30];
const [FURTHER, MOST_STEPS] = [3, 3];
const [SIGNS_A_LETTER, FIRST_SIGNS] = [6, 48];

const bestOf = (scored, count = Infinity) => scored.sort((a, b) => b.score - a.score).slice(0, count);

/** Gives a function for the vector's product with the sketch at a place in a text of sketches. */
function sketchScorer(vector, scales) {
  const letterCount = Math.ceil(vector.length / SIGNS_A_LETTER);
  // What each letter adds in each place, which spares a step for every sign.
  const worth = new Float32Array(letterCount << SIGNS_A_LETTER);
  vector.forEach((value, axis) => {
    const first = Math.floor(axis / SIGNS_A_LETTER) << SIGNS_A_LETTER;
    for (let signs = 0; signs < 1 << SIGNS_A_LETTER; signs++) {
      worth[first + signs] += signs >> axis % SIGNS_A_LETTER & 1 ? value : -value;
    }
  });
  function stroke(sketches, number) {
    const start = number * (letterCount + 1);
    let sum = 0;
    for (let letter = 0; letter < letterCount; letter++) {
      sum += worth[(letter << SIGNS_A_LETTER) + sketches.charCodeAt(start + 1 + letter) - FIRST_SIGNS];
    }
    return sum * scales[sketches.charCodeAt(start) - FIRST_SIGNS];
  }
  return (sketches, place) => stroke(sketches, 2 * place) + stroke(sketches, 2 * place + 1);
}

/** The pictures of the cells closest to the vector, by number and with rough scores. */
async function sketchedNear(vector, { sizes, centres, lengths, scales }, bytes) {
  const count = bytes / (centres.length / sizes.length);
  const scoreOf = sketchScorer(vector, scales);
  const cells = sizes.map((size, cell) => {
    const centre = scoreOf(centres, cell);
    return { cell, size, centre, score: centre / lengths[cell] };
  });
  let read = 0;
  const near = bestOf(cells).filter(({ size }) => (read += size) - size < count);
  return (await Promise.all(near.map(async ({ cell, centre }) => {
    const [numbers, sketches] = await load(`pictures-${cell}`);
    return unpack(numbers).map((number, place) => ({ number, score: centre + scoreOf(sketches, place) }));
  }))).flat();
}

/**
 * The closest pictures, best first, and whether a further step might find more. Given a floor, they
 * are those near the best, or none if the best is below it. Those that the filters allow are chosen
 * apart from the rest, of which a few are kept to tell what other filters would leave.
 * @param {Float32Array} vector
 * @param {{allows: (video: number) => boolean, steps: number, floor?: number, scoreOf?: typeof dot}} options
 * @returns {Promise<{found: Found[], mayBeMore: boolean}>}
 */
export async function closestTo(vector, { allows, steps, floor, scoreOf = dot }) {
  const [{ order, counts }, { all, cells }] = await Promise.all([load("pictures"), load("pictures-top")]);
  const reach = FURTHER ** Math.min(steps, MOST_STEPS);
  const firsts = [0, ...unpack(counts)];
  const allowed = order.map(allows);

  function choose(scored, count, otherCount) {
    const [ours, others] = [[], []];
    for (const { number, score } of bestOf(scored)) {
      const place = placeOf(firsts, (first) => first, number);
      const [list, most] = allowed[place] ? [ours, count] : [others, otherCount];
      if (list.length < most) list.push({ number, video: order[place], picture: number - firsts[place], score });
    }
    return [ours, others];
  }

  let scored = all?.map((written, number) => ({ number, score: scoreOf(vector, written) }));
  let missesNone = true;
  if (cells) {
    const looks = LOOKS_READ * reach;
    const sizeOf = (place) => (allowed[place] ? firsts[place + 1] - firsts[place] : 0);
    // A narrow filter leaves so few pictures that all of them can be read.
    missesNone = order.reduce((sum, _, place) => sum + Math.ceil(sizeOf(place) / settings.pictures.looksInAFile), 0) <= looks;
    const likely = choose(await sketchedNear(vector, cells, SKETCH_BYTES * reach), missesNone ? 0 : looks, LOOKS_READ / 3).flat();
    if (missesNone) {
      likely.push(...order.flatMap((video, place) =>
        Array.from({ length: sizeOf(place) }, (_, picture) => ({ number: firsts[place] + picture, video, picture }))));
    }
    scored = await Promise.all(likely.map(async ({ number, video, picture }) =>
      ({ number, score: scoreOf(vector, (await loadLook(video, picture))[3]) })));
  }
  const most = MOST_FOUND * reach;
  const best = scored.reduce((highest, { score }) => Math.max(highest, score), 0);
  const least = floor === undefined ? -Infinity : best < floor ? Infinity : settings.pictures.nearBest * best;
  const [ours, others] = choose(scored.filter(({ score }) => score >= least), most, most);
  return { found: [...ours, ...others], mayBeMore: steps < MOST_STEPS && (!missesNone || ours.length === most) };
}
