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

/** The recognised words that may be or hold this one, the shortest first. */
async function spellingsOf(typed, { firsts, alike, gram }, amongOthers) {
  const blur = (word) => alike.reduce((text, [letters, plain]) => text.replaceAll(letters, plain), word);
  const text = blur(typed);
  const letters = [...text];
  if (letters.length < gram) return [];
  // Of six letters or more, one that is wrong leaves either end as it was.
  const ends = [letters.slice(0, gram), letters.slice(-gram)];
  const rows = await Promise.all(ends.map((end) => findSorted("spellings", firsts, end.join(""))));
  return [...new Set(rows.flatMap((row) => row?.[1].split(" ") ?? []))]
    .filter((word) => resembles(text, blur(word), amongOthers))
    .sort((a, b) => a.length - b.length)
    .slice(0, MOST_SPELLINGS);
}

/**
 * Each term with the spellings of itself, and of itself joined to either neighbour.
 * @param {import("./words.js").Term[]} terms
 * @returns {Promise<import("./words.js").Term[]>}
 */
export async function withSpellings(terms) {
  const table = terms.length && terms.length <= MOST_RESPELT && (await load("index")).spellings;
  if (!table) return terms;
  return Promise.all(terms.map(async (term, place) => {
    const [before, after] = [terms[place - 1], terms[place + 1]];
    const runs = [term.word, before && before.word + term.word, after && term.word + after.word];
    const found = await Promise.all(runs.filter(Boolean).map((run) => spellingsOf(run, table, terms.length > 1)));
    // The terms themselves are no spellings, though "a parrot" is one letter off "parrot".
    const words = [...new Set(found.flat())].filter((word) => !terms.some((each) => each.word === word));
    return { ...term, spellings: words.map((word) => ({ word, whole: true })) };
  }));
}
