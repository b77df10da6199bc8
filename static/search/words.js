// Cutting text into words exactly as collection_words.py does, and a query into terms.

import { settings } from "./data.js";

/**
 * @typedef {object} Term A word or compound of the query.
 * @property {string} word As typed, without what joins its parts: "abomb".
 * @property {Sought[][]} readings Other ways to find it. A line must have all the words of one.
 * @property {Sought[][]} [spellings] Likewise, what it may have become in recognised text.
 * @typedef {{word: string, whole?: boolean}} Sought Unless whole, it finds longer words too.
 */

const MOST_TERMS = 30;
const SHORTEST_STEM = 3;
// "adverts" may find "advertising", but "news" must not find "Newton".
const SHORTEST_OPEN_STEM = 5;

const LETTER = "[\\p{L}\\p{N}]\\p{M}*";
const SPACED = `(?![${settings.unspaced}])${LETTER}`;
const JOINER = `[${settings.joiners}]`;
const WORD = new RegExp(`(?:${SPACED})+|${LETTER}`, "gu");
// Written without lookbehind, which Safari lacks before 16.4.
const COMPOUND = new RegExp(
  `(?:(?![0-9]${JOINER}[0-9])${SPACED}${JOINER}?(?=${SPACED}))*${LETTER}`, "gu");
const ENDINGS = settings.words.word_endings.split(" ").map((rule) => rule.split("="));

export function fold(text) {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "");
  return bare.toLowerCase().toUpperCase().toLowerCase()
    .replace(/[^\0-\x7f]/g, (letter) => settings.plainLetters[letter] ?? letter);
}

/** @returns {string[]} */
export const wordsOf = (text) => fold(text).match(WORD) ?? [];

/** @param {Sought} sought */
export const finds = ({ word, whole }, found) => (whole ? found === word : found.startsWith(word));

/** @returns {Sought[]} The word with each other ending that the page's language allows. */
function otherForms(word) {
  return ENDINGS
    .filter(([ending]) => word.endsWith(ending) && word.length - ending.length >= SHORTEST_STEM)
    .map(([ending, other = ""]) => {
      const stem = word.slice(0, word.length - ending.length);
      return { word: stem + other, whole: other !== "" || stem.length < SHORTEST_OPEN_STEM };
    });
}

/** Whether a word that begins with another is only that with an ending: "ships", but not "shipyard". */
export const addsEnding = (word, longer) =>
  ENDINGS.some(([ending, other]) => !other && longer.length === word.length + ending.length && longer.endsWith(ending));

/** @returns {Term[]} */
export function termsOf(query) {
  return [...new Set(fold(query).match(COMPOUND))].slice(0, MOST_TERMS).map((compound) => {
    const parts = wordsOf(compound);
    const word = parts.join("");
    const readings = otherForms(word).map((form) => [form]);
    // The letters of "N.A.S.A." begin words in almost any line.
    const hasWords = parts.length > 1 && parts.some((part) => part.length > 1);
    if (hasWords) readings.push(parts.map((part) => ({ word: part })));
    return { word, readings };
  });
}

/**
 * Where the terms are in a text, as it is written: the start and end of each match.
 * @param {Term[]} terms
 */
export function matchesIn(text, terms) {
  const sought = terms.flatMap(({ word, readings, spellings = [] }) => [
    ...spellings.flat(),
    // In "a ship", the first term is not meant for every word that begins with it.
    { word, whole: word.length === 1 && word !== terms.at(-1).word },
    ...readings.flat().filter((each) => each.word.length > 1),
  ]);
  return [...text.matchAll(COMPOUND)].flatMap(({ 0: written, index }) => {
    const parts = wordsOf(written);
    const isFound = (found) => sought.some((each) => finds(each, found));
    return [...parts, parts.join("")].some(isFound) ? [[index, index + written.length]] : [];
  });
}
