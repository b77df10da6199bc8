// What the list holds for a question: the videos and moments that pass its filters, in its order.

import { load } from "./data.js";
import { search } from "./search.js";
import { fold, termsOf } from "./words.js";

/**
 * @typedef {import("./search.js").Group} Group
 * @typedef {{video: number, kind: string, score: number, line: number}} Entry
 * @typedef {Awaited<ReturnType<typeof listingFor>>} Listing
 */

/** @type {Record<string, (videos: import("./data.js").Videos, video: number) => number>} */
export const ORDERS = {
  oldest: ({ dates }, video) => dates[video] || Number.MAX_SAFE_INTEGER,
  newest: ({ dates }, video) => -dates[video],
  shortest: ({ seconds }, video) => seconds[video],
  longest: ({ seconds }, video) => -seconds[video],
};

/**
 * Each filter with its `values`, the place among them of the one `chosen`, and a group's places.
 * @param {import("./data.js").Videos} videos
 * @param {Group[]} groups
 */
function filtersFor(videos, groups, question) {
  const kinds = [...new Set(groups.map(({ kind }) => kind))].sort();
  return [
    ...videos.facets.map(({ name, values, videos: places }) =>
      ({ name, values, placesOf: (group) => places[group.video] })),
    { name: "in", values: kinds, placesOf: (group) => [kinds.indexOf(group.kind)] },
  ].map((filter) => {
    const wanted = fold(question[filter.name]);
    const chosen = wanted ? filter.values.findIndex((value) => fold(value) === wanted) : undefined;
    return { ...filter, chosen };
  });
}

const passing = (groups, filters) => groups.filter((group) =>
  filters.every(({ chosen, placesOf }) => chosen === undefined || placesOf(group).includes(chosen)));

/** How many videos each value of a filter would leave. A video's groups are next to each other. */
function countVideos({ values, placesOf }, groups) {
  const counts = values.map(() => 0);
  const lastCounted = [];
  for (const group of groups) {
    for (const place of placesOf(group)) {
      if (lastCounted[place] !== group.video) counts[place]++;
      lastCounted[place] = group.video;
    }
  }
  return counts;
}

/**
 * Groups that rank alike give a line each in turn, so that one long video does not fill the page.
 * @param {Group[]} groups
 * @returns {Generator<Entry>}
 */
function* entriesOf(groups, compare) {
  for (let first = 0, end = 0; first < groups.length; first = end) {
    while (end < groups.length && !compare(groups[first], groups[end])) end++;
    let alike = groups.slice(first, end);
    for (let turn = 0; alike.length; turn++) {
      for (const { lines, ...group } of alike) yield { ...group, line: lines[turn] };
      alike = alike.filter(({ lines }) => lines.length > turn + 1);
    }
  }
}

/** @param {import("./state.js").Question} question */
export async function listingFor(question) {
  const terms = termsOf(question.q);
  const [videos, found] = await Promise.all([load("videos"), search(terms)]);
  const all = question.q
    ? found
    : videos.dates.map((_, video) => ({ video, kind: "catalogue", score: 0, lines: [video] }));
  const filters = filtersFor(videos, all, question);
  const key = ORDERS[question.sort];
  const compare = (a, b) =>
    (key && (key(videos, a.video) - key(videos, b.video) || a.video - b.video)) || b.score - a.score;
  // Sorting is stable, so ties stay in the order of titles.
  const groups = passing(all, filters).sort(compare);
  const lineCount = (some) => some.reduce((sum, { lines }) => sum + lines.length, 0);

  return {
    terms,
    compare,
    length: lineCount(groups),
    videoCount: new Set(groups.map(({ video }) => video)).size,
    momentCount: lineCount(groups.filter(({ kind }) => kind !== "catalogue")),
    filters: filters.map((filter) => {
      const others = filters.filter((other) => other !== filter);
      return { ...filter, counts: countVideos(filter, passing(all, others)) };
    }),
    slice(start, end) {
      const entries = [];
      for (const entry of entriesOf(groups, compare)) if (entries.push(entry) >= end) break;
      return entries.slice(start);
    },
  };
}
