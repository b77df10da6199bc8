// Reading the line that an entry stands for, and showing it as a moment.

import { clock, element } from "../video/common.js";
import { additions } from "./additions.js";
import { load, loadRow, say, unpack } from "./data.js";
import { hasPhrase, quotation, wrap } from "./hits.js";

/** @typedef {import("./listing.js").Entry} Entry */

/** @param {Entry} entry */
export async function loadLine({ kind, video, line }) {
  if (kind === "seen") return additions.loadPicture(video, line);
  const { catalogue, moments } = await load("index");
  const { pieces } = [catalogue, ...moments].find(({ name }) => name === kind);
  return loadRow(kind, unpack(pieces), line);
}

/**
 * The item for a moment, as `Moment` in collection_moments.py describes it.
 * @param {Entry} entry
 * @param {any[]} line
 * @param {import("./listing.js").Listing} listing
 * @param {{href: string, src: string, source?: Element}} page Where it leads, its picture's
 *   address, and which video it is from.
 */
export async function makeMoment(entry, line, listing, page) {
  const { kind, video } = entry;
  const [text, start, , image, , automatic] = line;
  const label = say(listing.question.like ? "alike" : kind);
  const when = [wrap("span", "kind", [label]), " ", wrap("span", "time", [clock(start)])];
  if (automatic) when.push(" ", wrap("span", "automatic muted", [say("automatic")]));
  const parts = [wrap("span", "when", when), text && quotation(text, listing.terms), page.source];
  const link = wrap("a", "moment", [
    element("img", "", { loading: "lazy", alt: "", src: page.src }),
    ...parts.filter(Boolean).flatMap((part) => [" ", part]),
  ], { href: page.href });
  return wrap("li", "found", [link, await additions.likeLink?.(video, image, start, listing.question) ?? ""]);
}

/**
 * The items in their final order. The index does not know the order of a line's words, so only
 * now can whole phrases go before their equals.
 * @param {{entry: Entry, item: Element, text: string}[]} made
 */
export function phrasesFirst(made, terms) {
  const left = [true, false].flatMap((wanted) => made.filter(({ text }) => hasPhrase(text, terms) === wanted));
  return made.map(({ entry: { tie } }) =>
    left.splice(left.findIndex(({ entry }) => entry.tie === tie), 1)[0].item);
}
