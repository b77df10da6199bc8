// Small helpers that every page's script shares.

document.documentElement.classList.add("script");

export const find = (selector, within = document) => within.querySelector(selector);
export const topOf = (node) => node.getBoundingClientRect().top;
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const fill = (text, values) => text.replace(/{(\w+)}/g, (whole, name) => values[name] ?? whole);

export function element(tag, className, properties) {
  return Object.assign(document.createElement(tag), { className }, properties);
}

export function clock(seconds) {
  const [hour, minute, second] = [seconds / 3600, seconds / 60 % 60, seconds % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  return `${hour ? `${hour}:${two(minute)}` : minute}:${two(second)}`;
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

/** The span and the level that an address names. Each is undefined if absent or malformed. */
export function readFragment(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const time = String.raw`((?:\d+:){0,2}\d+(?:\.\d*)?)`;
  const match = fields.get("t")?.match(`^(?:npt:)?(?=.)${time}?(?:,${time})?$`) ?? [];
  const seconds = (text) => text?.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  const [, start = 0, end] = match.map(seconds);
  return {
    span: match.length && !(end <= start) ? { start, end } : undefined,
    level: /^\d+$/.test(fields.get("level")) ? Number(fields.get("level")) : undefined,
  };
}

/** The span that a link to the video plays, without the margin that the link has for safety. */
export function linkedSpan(link, data) {
  const { start, end } = readFragment(link.hash).span;
  return { start: Math.max(start - data.margin, 0), end };
}
