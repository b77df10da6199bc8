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
  const scores = new Int32Array(lineCount);
  found.forEach(({ hits, count }, place) => {
    const worth = PER_TERM * Math.round(RAREST / Math.log2(2 + count));
    const { lines, levels } = hits.get(kind);
    for (const line of lines) {
      const level = levels[line];
      if (!held[line]) scores[line] = -rank * PER_KIND;
      held[line] |= 1 << place;
      if (level & sureLevels) certain[line] |= 1 << place;
      scores[line] += level & EXACT ? worth + PER_EXACT : worth / (level & BEGUN ? 1 : level & LOOSE ? 2 : 4);
    }
  });
  return { held, certain, scores };
}

/**
 * A video must have every term, somewhere. It is listed itself if its catalogue has them all, and
 * so is each moment that has them all. Failing both, its best moments stand for it.
 * @param {import("./words.js").Term[]} terms
 * @returns {Promise<{groups: Group[], unread: string[]}>} With the terms that were too common to read.
 */
export async function search(terms) {
  if (!terms.length) return { groups: [], unread: [] };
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

  /** The lines of a video's moments that pass a test, in groups. */
  function grouped(video, passes) {
    return moments.flatMap(({ kind, held, certain, scores }, place) => {
      const groups = new Map();
      for (let line = bounds[place][video]; line < bounds[place][video + 1]; line++) {
        if (!held[line] || !passes(held[line], scores[line])) continue;
        const [score, sure] = [scores[line], hasAll(certain[line])];
        const key = 2 * score + Number(sure);
        if (!groups.has(key)) groups.set(key, { video, kind, score, lines: [], whole: hasAll(held[line]), sure });
        groups.get(key).lines.push(line);
      }
      return [...groups.values()];
    });
  }

  function groupsOf(video) {
    const own = catalogue.held[video];
    const adds = (held) => held & required & ~own;
    let [anywhere, best, hasWhole] = [own, 0, false];
    moments.forEach(({ held, scores }, place) => {
      for (let line = bounds[place][video]; line < bounds[place][video + 1]; line++) {
        if (!held[line]) continue;
        anywhere |= held[line];
        hasWhole ||= hasAll(held[line]);
        if (adds(held[line]) && scores[line] > best) best = scores[line];
      }
    });
    if (!hasAll(anywhere)) return [];
    if (!hasAll(own)) return grouped(video, hasWhole ? hasAll : (held, score) => adds(held) && score === best);
    const score = Math.max(title.scores[video], catalogue.scores[video]);
    const sure = hasAll(catalogue.certain[video]);
    return [{ video, kind: "catalogue", score, lines: [video], whole: true, sure }, ...grouped(video, hasAll)];
  }

  return {
    groups: Array.from({ length: settings.total }, (_, video) => groupsOf(video)).flat(),
    unread: terms.filter((_, place) => !found[place].complete).map(({ word }) => word),
  };
}
