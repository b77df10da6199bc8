// Quoting text with a query's terms marked. It gives strings and elements, and never HTML.

import { element } from "../video/common.js";
import { matchesIn, wordsOf } from "./words.js";

const LETTERS_BEFORE = 50;
const LETTERS_QUOTED = 160;
const WEB_ADDRESS = /\b(?:https?:\/\/|www\.)(?:[^\s<>"()]|\([^\s<>"()]*\))*(?:[\p{L}\p{N}/=#_-]|\([^\s<>"()]*\))/giu;

export function wrap(tag, className, children, properties = {}) {
  const made = element(tag, className, properties);
  made.append(...children);
  return made;
}

export function marked(text, terms) {
  let done = 0;
  const pieces = matchesIn(text, terms).flatMap(([start, end]) =>
    [text.slice(done, start), wrap("mark", "", [text.slice(start, done = end)])]);
  return [...pieces, text.slice(done)];
}

/** Whether the terms follow each other in the text as they do in the query. */
export const hasPhrase = (text, terms) =>
  wordsOf(text).join("").includes(terms.map(({ word }) => word).join(""));

/** The start and end of what is quoted: of a long text, the whole words around its first match. */
function excerpt(text, terms) {
  if (text.length <= LETTERS_QUOTED) return [0, text.length];
  const start = Math.max(0, (matchesIn(text, terms)[0]?.[0] ?? 0) - LETTERS_BEFORE);
  const end = start + LETTERS_QUOTED;
  const cut = text.slice(start, end);
  return [
    start && start + cut.match(/^(\S{0,20}\s)?/)[0].length,
    end < text.length ? end - cut.match(/(\s\S{0,20})?$/)[0].length : text.length,
  ];
}

/** With `linked`, web addresses are links, which lead to the whole address even if it is cut. */
export function quotation(text, terms, linked = false) {
  const [start, end] = excerpt(text, terms);
  const pieces = [];
  let done = start;
  const takeUpTo = (place) => marked(text.slice(done, done = Math.min(Math.max(place, done), end)), terms);
  for (const { 0: address, index } of linked ? text.matchAll(WEB_ADDRESS) : []) {
    if (index >= end || index + address.length <= start) continue;
    const href = address.replace(/^www/i, "https://www");
    pieces.push(...takeUpTo(index), wrap("a", "", takeUpTo(index + address.length), { href }));
  }
  pieces.push(...takeUpTo(end), end < text.length ? " …" : "");
  return wrap("span", "quotation", [start ? "… " : "", ...pieces], { dir: "auto" });
}

/** The text that has the most terms, if any has one. */
export function bestText(texts, terms) {
  const counts = texts.map((text) => terms.filter((term) => matchesIn(text, [term]).length).length);
  return texts[counts.indexOf(Math.max(1, ...counts))];
}
