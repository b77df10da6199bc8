// The part of the screen that the player and the slider leave free, and scrolling within it.

import { find, topOf } from "./common.js";

const FOCUS_RING_PX = 6;
const covered = { above: 0, below: 0 };

/** Measure how much the bars cover when they are pinned, and tell the style sheet. */
export function measureCover() {
  covered.above = covered.below = 0;
  for (const bar of [find("#player"), find("#levels")]) {
    const { position, top } = getComputedStyle(bar);
    const side = position === "fixed" || top === "auto" ? "below" : "above";
    if (position === "fixed" || position === "sticky") covered[side] += bar.offsetHeight;
  }
  const { style } = document.documentElement;
  style.setProperty("--covered", `${covered.above}px ${covered.below}px`);
  style.setProperty("--covered-below", `${covered.below}px`);
}

export const freeArea = () => ({ top: covered.above, bottom: innerHeight - covered.below });

/** Scroll as little as will uncover all from `first` to `last`, or else the start of it. */
export function uncover(first, last = first) {
  const { top, bottom } = freeArea();
  const mayRise = topOf(first) - top;
  const mustRise = last.getBoundingClientRect().bottom - bottom;
  if (mayRise < 0 || mustRise > 0) scrollBy(0, Math.min(mayRise, mustRise + FOCUS_RING_PX));
}

/** Uncover what the keyboard is on. A finger or a mouse leaves no ring, and nothing moves. */
export function uncoverFocus() {
  const focused = find(".content :focus-visible:not(section, #levels *), #cite :focus-visible");
  if (focused) uncover(focused.closest(".tile") ?? focused);
}
