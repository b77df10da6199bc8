// Small helpers that every page's script shares.

document.documentElement.classList.add("script");

/** @type {(selector: string, within?: ParentNode) => any} */
export const find = (selector, within = document) => within.querySelector(selector);
/** @type {(selector: string, within?: ParentNode) => any[]} */
export const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
export const topOf = (node) => node.getBoundingClientRect().top;
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const fill = (text, values) =>
  text.replace(/{(\w+)}/g, (whole, name) => values[name] ?? whole);

export function element(tag, className, properties) {
  return Object.assign(document.createElement(tag), { className }, properties);
}

export function clock(seconds) {
  const [hour, minute, second] = [seconds / 3600, seconds / 60 % 60, seconds % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  return hour ? `${hour}:${two(minute)}:${two(second)}` : `${minute}:${two(second)}`;
}

/** The place of the last item whose `key(item)` is at most `value`, or 0. The items are sorted. */
export function placeOf(items, key, value) {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (key(items[middle]) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

export const placeAt = (spans, time) => placeOf(spans, (span) => span.start, time);

/** A span as `t=START,END`, or `t=START` if it has no end. */
export function timeFragment(start, end) {
  const [from, to] = [start, end].map((time) => Number(time?.toFixed(3)));
  return to > from ? `t=${from},${to}` : `t=${from}`;
}

/** Act on clicks on a control, unless a theme has left it out. */
export const onClick = (selector, act) => find(selector)?.addEventListener("click", act);

/** With one of these keys held, a click or a key press is meant for the browser. */
export const isModified = (event) =>
  event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

/** Act on a slider's keys, with the change that each asks for: ± `step`, `leap()` or Infinity. */
export function onSliderKeys(slider, step, leap, act) {
  slider.addEventListener("keydown", (event) => {
    const change = {
      ArrowLeft: -step, ArrowDown: -step, PageDown: -leap(), Home: -Infinity,
      ArrowRight: step, ArrowUp: step, PageUp: leap(), End: Infinity,
    }[event.key];
    if (!change || event.altKey || event.metaKey) return;
    event.preventDefault();
    act(change);
  });
}

/** Gives a function that moves one `aria-current` to a link or to none, and says if it moved. */
export function currentMarker() {
  let current;
  return (link) => {
    if (link === current) return false;
    current?.removeAttribute("aria-current");
    current = link;
    current?.setAttribute("aria-current", "true");
    return true;
  };
}
