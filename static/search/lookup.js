// Reading from the index how well each line has each term, within a budget of bytes.

import { load, settings, unpack } from "./data.js";
import { addsEnding, finds } from "./words.js";

/** @typedef {import("./data.js").Kind} Kind */

// Where pictures are searched too, they need the rest of a megabyte.
const BYTES_A_SEARCH = settings.pictures ? 180_000 : 300_000;

/** Bits for how a line has a term: misspelt, in another form, as the start of a word, exactly. */
export const [MISSPELT, LOOSE, BEGUN, EXACT] = [1, 2, 4, 8];

/**
 * The files of a kind that may hold what is sought. Each is its name and its bytes.
 * @param {Kind} kind
 * @param {import("./words.js").Sought} sought
 * @returns {[string, number][]}
 */
function shardsFor({ name, shards }, sought) {
  const { word } = sought;
  return shards.flatMap(([first, last, bytes], number) =>
    (last >= word && (first <= word || finds(sought, first))
      ? [[`${name}-words-${number}`, bytes]]
      : []));
}

/**
 * Read the files of each term that the budget allows, the rarest first. What is left unread is so
 * common that it would hardly narrow the search, and is sought only in the titles.
 * @param {Kind[]} kinds The titles first.
 * @param {import("./words.js").Term[]} terms
 */
async function readWords(kinds, terms) {
  const wantsIn = (someKinds, allSought) => allSought.flatMap((sought) =>
    someKinds.map((kind) => ({ sought, kind, shards: shardsFor(kind, sought) })));
  const paid = new Map();
  const bytesWith = (wants) => [...new Map([...paid, ...wants.flatMap(({ shards }) => shards)]).values()]
    .reduce((sum, bytes) => sum + bytes, 0);
  const pay = (shards) => shards.forEach(([file, bytes]) => paid.set(file, bytes));
  function payIfRoom(wants) {
    if (bytesWith(wants) <= BYTES_A_SEARCH) wants.forEach(({ shards }) => pay(shards));
  }

  const byTerm = terms.map((term) => wantsIn(kinds, [term, ...term.readings.flat()]))
    .sort((a, b) => bytesWith(a) - bytesWith(b));
  // The rarest term is read as far as the budget goes, even if that is not to its end.
  for (const shard of byTerm[0].flatMap(({ shards }) => shards)) if (bytesWith([]) < BYTES_A_SEARCH) pay([shard]);
  const written = kinds.filter(({ name }) => name === "written");
  const spelt = terms.flatMap(({ spellings = [] }) => spellings.map((parts) => wantsIn(written, parts)));
  const inTitles = byTerm.map((wants) => wants.filter(({ kind }) => kind === kinds[0]));
  [...inTitles, ...byTerm, ...spelt].forEach(payIfRoom);

  return Promise.all([...byTerm, ...spelt].flat().map(async ({ sought, kind, shards }) => {
    const read = shards.filter(([file]) => paid.has(file));
    const rows = (await Promise.all(read.map(([file]) => load(file)))).flat();
    const complete = read.length === shards.length;
    return { sought, kind, complete, rows: rows.filter(([word]) => finds(sought, word)) };
  }));
}

/**
 * For each term: in each kind its `hits`, which are the `lines` that have it and a number among
 * `levels` for every line; the `count` of its matches; and whether it was read `complete`.
 * @param {import("./words.js").Term[]} terms
 * @param {Map<Kind, number>} kinds Each with its number of lines.
 */
export async function lookUp(terms, kinds) {
  const answers = await readWords([...kinds.keys()], terms);

  return terms.map((term) => {
    const found = { hits: new Map(), count: 0, complete: true };
    for (const [kind, lineCount] of kinds) {
      const answerTo = (sought) => answers.find((each) => each.sought === sought && each.kind === kind);
      const [lines, levels] = [[], new Uint8Array(lineCount)];
      function raise(some, level) {
        for (const line of some) {
          if (!levels[line]) lines.push(line);
          levels[line] |= level;
        }
        found.count += some.length;
      }
      const { rows, complete } = answerTo(term);
      for (const [word, packed] of rows) {
        raise(unpack(packed), word === term.word ? EXACT : BEGUN | (addsEnding(term.word, word) && LOOSE));
      }
      for (const spelling of term.spellings ?? []) raise(linesWithAll(spelling.map(answerTo)), MISSPELT);
      for (const reading of term.readings) {
        raise(linesWithAll(reading.map(answerTo).filter((answer) => answer.complete)), LOOSE);
      }
      found.hits.set(kind, { lines, levels });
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
