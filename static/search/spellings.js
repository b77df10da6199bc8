// Finding a query's words in recognised text that has them run together or slightly misread.

import { findSorted, load } from "./data.js";

// A longer query describes a picture, and quotes no sign.
const MOST_RESPELT = 6;
const MOST_SPELLINGS = 8;
// The fewest letters that are found inside a longer word, with one wrong, and with both faults.
const [SHORTEST_INSIDE, SHORTEST_MISREAD, SHORTEST_BOTH] = [5, 6, 9];

/** Whether one letter changed, added or dropped would make the word begin, or with `whole` be, the text. */
function isOneOff(text, word, whole) {
  let same = 0;
  while (same < text.length && text[same] === word[same]) same++;
  return [[1, 1], [1, 0], [0, 1]].some(([ours, theirs]) => {
    const [rest, other] = [text.slice(same + ours), word.slice(same + theirs)];
    return whole ? other === rest : other.startsWith(rest);
  });
}

/** Less likeness will do `amongOthers`, since the other words narrow the search. */
function resembles(text, word, amongOthers) {
  if (amongOthers && word.length >= text.length + SHORTEST_INSIDE && word.endsWith(text)) return true;
  if (word === text || (text.length >= SHORTEST_INSIDE && word.includes(text))) return true;
  const shortest = amongOthers ? SHORTEST_INSIDE : SHORTEST_MISREAD;
  if (text.length < SHORTEST_BOTH) return text.length >= shortest && isOneOff(text, word, true);
  for (let start = 0; start <= word.length - text.length + 1; start++) {
    if (isOneOff(text, word.slice(start), false)) return true;
  }
  return false;
}

const blurred = (word, { alike }) =>
  alike.reduce((text, [letters, plain]) => text.replaceAll(letters, plain), word);

/** The recognised words that hold either end of this one. One wrong letter in six spares an end. */
async function wordsNear(typed, table) {
  const letters = [...blurred(typed, table)];
  const ends = letters.length < table.gram ? [] : [letters.slice(0, table.gram), letters.slice(-table.gram)];
  const rows = await Promise.all(ends.map((end) => findSorted("spellings", table.firsts, end.join(""))));
  return [...new Set(rows.flatMap((row) => row?.[1].split(" ") ?? []))];
}

/** The ways in which a stray space may have cut a word in two, as in "Introduc tion". */
const halvesOf = (typed, near) => near
  .filter((word) => typed.length >= SHORTEST_MISREAD && word.length < typed.length && typed.startsWith(word))
  .map((word) => [word, typed.slice(word.length)]);

/**
 * Each term with the spellings of itself, and of itself joined to either neighbour.
 * @param {import("./words.js").Term[]} terms
 * @returns {Promise<import("./words.js").Term[]>}
 */
export async function withSpellings(terms) {
  const table = terms.length && terms.length <= MOST_RESPELT && (await load("index")).spellings;
  if (!table) return terms;
  const typed = terms.map(({ word }) => word);
  return Promise.all(terms.map(async (term, place) => {
    const runs = [[place], [place - 1, place], [place, place + 1]]
      .filter((run) => run.every((each) => each in typed))
      .map((run) => run.map((each) => typed[each]).join(""));
    const near = await Promise.all(runs.map((run) => wordsNear(run, table)));
    const alike = runs.flatMap((run, number) =>
      near[number].filter((word) => resembles(blurred(run, table), blurred(word, table), terms.length > 1)));
    // The terms themselves are no spellings, though "a parrot" is one letter off "parrot".
    const words = [...new Set(alike)].filter((word) => !typed.includes(word)).sort((a, b) => a.length - b.length);
    const spellings = [...words.slice(0, MOST_SPELLINGS).map((word) => [word]), ...halvesOf(term.word, near[0])];
    return { ...term, spellings: spellings.map((parts) => parts.map((word) => ({ word, whole: true }))) };
  }));
}
