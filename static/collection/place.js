// The visitor's place in the list. Browsers lose it, since the items arrive after the page.

import { findAll, topOf } from "../video/common.js";

/**
 * @typedef {object} Place
 * @property {number} item The first that is in view.
 * @property {number} top Its distance from the top of the window.
 * @property {number} link Which of the list's links has the focus, or -1.
 */

/** @returns {Place | undefined} */
export function placeIn(list) {
  const items = [...list.children];
  const item = items.findIndex((each) => each.getBoundingClientRect().bottom > 0);
  const link = findAll("a", list).indexOf(document.activeElement);
  return item < 0 ? undefined : { item, top: topOf(items[item]), link };
}

/** @type {(list: Element, place: Place) => void} */
export function returnTo(list, { item, top, link }) {
  if (list.children[item]) scrollBy(0, topOf(list.children[item]) - top);
  findAll("a", list)[link]?.focus({ preventScroll: true });
}
