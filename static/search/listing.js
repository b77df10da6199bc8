// What the list holds for a question: the videos and moments that pass its filters, in its order.

import { additions } from "./additions.js";
import { load, say, sayCount } from "./data.js";
import { search } from "./search.js";
import { fold, termsOf } from "./words.js";

/**
 * @typedef {import("./search.js").Group} Group
 * @typedef {{video: number, kind: string, line: number, tie: Group[]}} Entry Those that rank alike share `tie`.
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

const passes = (group, filters) =>
  filters.every(({ chosen, placesOf }) => chosen === undefined || placesOf(group).includes(chosen));
const passing = (groups, filters) => groups.filter((group) => passes(group, filters));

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

/** The runs of neighbours that `compare` cannot tell apart. */
function* runsOf(sorted, compare) {
  for (let first = 0, end = 0; first < sorted.length; first = end) {
    while (end < sorted.length && !compare(sorted[first], sorted[end])) end++;
    yield sorted.slice(first, end);
  }
}

const byScore = (a, b) => b.score - a.score;

/**
 * Groups that score alike give a line each in turn, so that one long video does not fill the page.
 * @param {Group[]} groups
 * @returns {Generator<Entry>}
 */
function* entriesOf(groups) {
  for (const tie of runsOf(groups, byScore)) {
    for (let turn = 0, alike = tie; alike.length; turn++) {
      for (const { video, kind, lines } of alike) yield { video, kind, line: lines[turn], tie };
      alike = alike.filter(({ lines }) => lines.length > turn + 1);
    }
  }
}

/** Whether the question asks for words, or for pictures like one. */
export const isSearch = (question) => Boolean(question.q || question.like);

/** @param {Record<string, string>} question */
export async function listingFor(question) {
  const typed = termsOf(question.q);
  const loadingVideos = load("videos");
  const [videos, { terms, groups: lines, unread }, pictures] = await Promise.all([
    loadingVideos,
    (async () => {
      const terms = await additions.withSpellings?.(typed) ?? typed;
      return { terms, ...await search(terms) };
    })(),
    (async () => {
      const facets = filtersFor(await loadingVideos, [], { ...question, in: "" });
      return additions.findPictures?.(question, (video) => passes({ video }, facets));
    })(),
  ]);
  /** @type {Group[]} */
  const all = isSearch(question)
    ? [...lines, ...pictures?.groups ?? []].sort((a, b) => a.video - b.video)
    : videos.dates.map((_, video) => ({ video, kind: "catalogue", score: 0, lines: [video] }));
  const filters = filtersFor(videos, all, question);
  const key = ORDERS[question.sort];
  const byVideo = (a, b) => (key ? key(videos, a.video) - key(videos, b.video) || a.video - b.video : 0);
  // Sorting is stable, so ties stay in the order of titles.
  const groups = passing(all, filters).sort((a, b) => byVideo(a, b) || byScore(a, b));
  const lineCount = (...kinds) =>
    groups.reduce((sum, { kind, lines }) => sum + (kinds.includes(kind) ? lines.length : 0), 0);
  const [momentCount, pictureCount] = [lineCount("written", "said"), lineCount("seen")];
  const length = lineCount("catalogue") + momentCount + pictureCount;

  return {
    question,
    terms,
    length,
    videoCount: new Set(groups.map(({ video }) => video)).size,
    momentCount,
    pictureCount,
    /** What to say above the list. */
    notes: (addressOf = (image) => image) => [
      unread.length && say("too_common", { words: unread.join(", ") }),
      ...pictures?.notes({ length, pictureCount }, addressOf) ?? [],
    ].filter(Boolean),
    filters: filters.map((filter) => {
      const others = filters.filter((other) => other !== filter);
      return { ...filter, counts: countVideos(filter, passing(all, others)) };
    }),
    /** @returns {Entry[]} */
    slice(start, end) {
      const entries = [];
      for (const run of runsOf(groups, byVideo)) {
        for (const entry of additions.amongPictures?.(run, entriesOf) ?? entriesOf(run)) {
          if (entries.push(entry) >= end) return entries.slice(start);
        }
      }
      return entries.slice(start);
    },
  };
}

/**
 * How many moments and pictures there are, in words.
 * @param {Listing} listing
 */
export const momentsInWords = ({ momentCount, pictureCount }) =>
  [sayCount(momentCount, "one_moment", "moments"), sayCount(pictureCount, "one_picture", "pictures")];
