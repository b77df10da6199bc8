// Which videos and moments answer a query, and how well.

import { load, settings, unpack } from "./data.js";
import { BEGUN, EXACT, LOOSE, MISSPELT, lookUp } from "./lookup.js";

/**
 * @typedef {object} Group Lines of one video and kind that answer equally well.
 * @property {number} video
 * @property {string} kind "catalogue" stands for the video itself, and the others for moments.
 * @property {number} score
 * @property {number[]} lines
 * @property {boolean} [whole] Whether they answer every term.
 * @property {boolean} [sure] Whether they also do so beyond doubt, unlike "card" for "car".
 */

// A score counts the terms that a line has, rare ones for more; then its kind; then exact words.
const [PER_TERM, PER_KIND, PER_EXACT] = [1024, 32, 1];
const RAREST = 1000;

/** For each line of a kind: as bits, the terms that it has and those that it surely has; and its score. */
function scoreLines(found, kind, lineCount, rank) {
  const held = new Int32Array(lineCount);
  const certain = new Int32Array(lineCount);
  // One word may resemble another by chance, but hardly several.
  const sureLevels = EXACT | LOOSE | (found.length > 1 ? MISSPELT : 0);
  const scores = new Int32Array(lineCount).fill(-rank * PER_KIND);
  found.forEach(({ levels, count }, place) => {
    const worth = PER_TERM * Math.round(RAREST / Math.log2(2 + count));
    const own = levels.get(kind);
    for (let line = 0; line < lineCount; line++) {
      if (!own[line]) continue;
      held[line] |= 1 << place;
      if (own[line] & sureLevels) certain[line] |= 1 << place;
      scores[line] += own[line] & EXACT ? worth + PER_EXACT : worth >> (own[line] & BEGUN ? 0 : own[line] & LOOSE ? 1 : 2);
    }
  });
  return { held, certain, scores };
}

/**
 * A video must have every term, somewhere. It is listed itself if its catalogue has them all, and
 * so is each moment that has them all. Failing both, its best moments stand for it.
 * @param {import("./words.js").Term[]} terms
 * @returns {Promise<{groups: Group[], complete: boolean}>} Unless complete, a term was too common to read.
 */
export async function search(terms) {
  if (!terms.length) return { groups: [], complete: true };
  /** @type {import("./data.js").Index} */
  const index = await load("index");
  const bounds = index.moments.map(({ counts }) => [0, ...unpack(counts)]);
  const kinds = new Map([[index.title, settings.total], [index.catalogue, settings.total]]);
  index.moments.forEach((kind, place) => kinds.set(kind, bounds[place].at(-1)));
  const found = await lookUp(terms, kinds);
  const [title, catalogue, ...moments] = [...kinds].map(([kind, lineCount], rank) =>
    ({ kind: kind.name, ...scoreLines(found, kind, lineCount, rank) }));
  const required = found.reduce((bits, { complete }, place) => bits | +complete << place, 0);
  const hasAll = (held) => held !== 0 && (held & required) === required;

  function groupsOf(video) {
    const groups = [];
    let anywhere = catalogue.held[video];
    if (hasAll(anywhere)) {
      const score = Math.max(title.scores[video], catalogue.scores[video]);
      const sure = hasAll(catalogue.certain[video]);
      groups.push({ video, kind: "catalogue", score, lines: [video], held: anywhere, whole: true, sure });
    }
    moments.forEach(({ kind, held, certain, scores }, place) => {
      const alike = new Map();
      for (let line = bounds[place][video]; line < bounds[place][video + 1]; line++) {
        if (!held[line]) continue;
        anywhere |= held[line];
        const score = scores[line];
        const sure = hasAll(certain[line]);
        let group = alike.get(held[line])?.find((each) => each.score === score && each.sure === sure);
        if (!group) {
          groups.push(group = { video, kind, score, lines: [], held: held[line], whole: hasAll(held[line]), sure });
          alike.set(held[line], [...alike.get(held[line]) ?? [], group]);
        }
        group.lines.push(line);
      }
    });
    if (!hasAll(anywhere)) return [];
    const whole = groups.filter((group) => group.whole);
    if (whole.length) return whole;
    const adding = groups.filter(({ held }) => held & required & ~catalogue.held[video]);
    const best = Math.max(...adding.map(({ score }) => score));
    return adding.filter(({ score }) => score === best);
  }

  return {
    groups: Array.from({ length: settings.total }, (_, video) => groupsOf(video)).flat(),
    complete: found.every(({ complete }) => complete),
  };
}
