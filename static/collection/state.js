// The page's one state, and how it is kept: the question in the address, the place in the tab.

import { ORDERS, isSearch } from "../search/listing.js";

/**
 * @typedef {Record<string, string>} Question A text for each of FIELDS, empty if it is not asked.
 * @typedef {object} State All that the page and its address are drawn from.
 * @property {Question} question
 * @property {number} batches How many times the list has been filled or lengthened.
 * @property {import("./place.js").Place} [place] Where to return to, once the list is drawn.
 */

export const FILTERS = ["decade", "subject", "creator", "in"];
const FIELDS = ["q", "like", "further", "sort", ...FILTERS];
// How a video's page asks for the list as it was left.
const BACK = "#back";

export const queryOf = (question) =>
  String(new URLSearchParams(FIELDS.filter((name) => question[name]).map((name) => [name, question[name]])));

/** @returns {Question} Whatever is unknown or means nothing is left out. */
export function tidyQuestion(fields) {
  const question = Object.fromEntries(FIELDS.map((name) => [name, fields[name]?.trim() ?? ""]));
  if (!Object.hasOwn(ORDERS, question.sort)) question.sort = "";
  if (question.q) question.like = "";
  else question.in = "";
  if (!isSearch(question)) question.further = "";
  return question;
}

// On disk all sites may share one storage, and a server has two addresses for this page.
const storageKey = (name) => `sitegen ${new URL(".", location.href).pathname} ${name}`;

/** Browsers may refuse storage, or many changes of address. The list works without either. */
function ifAllowed(action) {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

const recall = (name) => ifAllowed(() => JSON.parse(sessionStorage.getItem(storageKey(name))));

/** @param {State} state */
export function keepState(state) {
  for (const name of [BACK, queryOf(state.question)]) {
    ifAllowed(() => sessionStorage.setItem(storageKey(name), JSON.stringify(state)));
  }
}

/** @returns {State} What the address asks for, with the place if the visitor is coming back. */
export function readState() {
  const question = tidyQuestion(Object.fromEntries(new URLSearchParams(location.search)));
  const kept = location.hash === BACK ? recall(BACK) : history.state && recall(queryOf(question));
  return kept ?? { question, batches: 1 };
}

/** With `asStep`, Back undoes the change. */
export function writeAddress(question, asStep) {
  const address = new URL(location.href);
  address.search = queryOf(question);
  if (address.hash === BACK) address.hash = "";
  ifAllowed(() => history[asStep ? "pushState" : "replaceState"]({ visited: true }, "", address));
}
