// Reading from the index how well each line has each term, within a budget of bytes.

import { load, unpack } from "./data.js";
import { addsEnding, finds } from "./words.js";

/** @typedef {import("./data.js").Kind} Kind */

const BYTES_A_SEARCH = 300_000;

/** Bits for how a line has a term: misspelt, in another form, as the start of a word, exactly. */
export const [MISSPELT, LOOSE, BEGUN, EXACT] = [1, 2, 4, 8];

/**
 * The files of a kind that may hold what is sought. The word itself is in the first.
 * @param {Kind} kind
 * @param {import("./words.js").Sought} sought
 */
function shardsFor({ name, shards }, sought) {
  const { word } = sought;
  return shards.flatMap(([first, last, bytes], number) =>
    (last >= word && (first <= word || finds(sought, first))
      ? [{ file: `${name}-words-${number}`, bytes }]
      : []));
}

/**
 * Read the files of the words sought, the rarest first, until the budget is spent.
 * What is left unread is thus so common that it would hardly narrow the search.
 * @param {Kind[]} kinds
 * @param {import("./words.js").Term[]} terms
 */
async function readWords(kinds, terms) {
  const wantsIn = (someKinds, allSought) => allSought.flatMap((sought) => someKinds.map((kind) => {
    const shards = shardsFor(kind, sought);
    return { sought, kind, shards, bytes: shards.reduce((sum, { bytes }) => sum + bytes, 0) };
  })).sort((a, b) => a.bytes - b.bytes);
  const wants = [
    ...wantsIn(kinds, terms.flatMap((term) => [term, ...term.readings.flat()])),
    ...wantsIn(kinds.filter(({ name }) => name === "written"), terms.flatMap((term) => term.spellings?.flat() ?? [])),
  ];
  const paid = new Set();
  let spent = 0;
  function afford({ file, bytes }) {
    if (paid.has(file)) return true;
    if (spent > BYTES_A_SEARCH) return false;
    spent += bytes;
    paid.add(file);
    return true;
  }
  return Promise.all(wants.map(async ({ sought, kind, shards }) => {
    const read = shards.filter(afford);
    const rows = (await Promise.all(read.map(({ file }) => load(file)))).flat();
    const complete = read.length === shards.length;
    return { sought, kind, complete, rows: rows.filter(([word]) => finds(sought, word)) };
  }));
}

/**
 * For each term: its `levels` in each kind, a number for every line; the `count` of its matches;
 * and whether it was read `complete`.
 * @param {import("./words.js").Term[]} terms
 * @param {Map<Kind, number>} kinds Each with its number of lines.
 */
export async function lookUp(terms, kinds) {
  const answers = await readWords([...kinds.keys()], terms);

  return terms.map((term) => {
    const found = { levels: new Map(), count: 0, complete: true };
    for (const [kind, lineCount] of kinds) {
      const answerTo = (sought) => answers.find((each) => each.sought === sought && each.kind === kind);
      const levels = new Uint8Array(lineCount);
      function raise(lines, level) {
        for (const line of lines) levels[line] |= level;
        found.count += lines.length;
      }
      const { rows, complete } = answerTo(term);
      for (const [word, lines] of rows) {
        raise(unpack(lines), word === term.word ? EXACT : BEGUN | (addsEnding(term.word, word) && LOOSE));
      }
      for (const spelling of term.spellings ?? []) raise(linesWithAll(spelling.map(answerTo)), MISSPELT);
      for (const reading of term.readings) {
        raise(linesWithAll(reading.map(answerTo).filter((answer) => answer.complete)), LOOSE);
      }
      found.levels.set(kind, levels);
      found.complete &&= complete;
    }
    return found;
  });
}

function linesWithAll(answers) {
  const [first = [], ...others] = answers.map((answer) => answer?.rows.flatMap(([, lines]) => unpack(lines)) ?? []);
  const sets = others.map((lines) => new Set(lines));
  return first.filter((line) => sets.every((set) => set.has(line)));
}
