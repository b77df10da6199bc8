/**
 * @typedef {object} Span A run of keyframes that one picture stands for.
 * @property {number} index The keyframe whose picture that is.
 * @property {number} first
 * @property {number} last
 * @property {number} start In seconds. A level's spans tile the video.
 * @property {number} end
 * @property {Span[]} [within] The opened groups that it lies in, outermost first.
 */

const PARTS_OF_AN_OPENED_GROUP = 6;

/** How the state and the address name a group. */
export const groupName = ({ first, last }) => `${first}-${last}`;

/** The hierarchy of pictures. */
export function createLevels({ starts, duration, lastLevels, partedUntil }) {
  const total = starts.length;

  /** @returns {Span[]} */
  function spansAt(level, first = 0, last = total - 1) {
    const spans = [];
    let span;
    for (let index = first; index <= last; index++) {
      if (!span || partedUntil[index] >= level) {
        span = { index, first: index, last: index, start: starts[index], end: 0 };
        spans.push(span);
      }
      if (lastLevels[index] >= level) span.index = index;
      span.last = index;
      span.end = starts[index + 1] ?? duration;
    }
    return spans;
  }

  /** The span itself or, if it is opened, what it was before its last few merges. */
  function unfold(span, opened) {
    const { first, last, within = [] } = span;
    if (first === last || !opened.includes(groupName(span))) return [span];
    const merges = partedUntil.slice(first + 1, last + 1).sort((one, other) => other - one);
    return spansAt(merges.slice(0, PARTS_OF_AN_OPENED_GROUP - 1).pop(), first, last)
      .flatMap((part) => unfold({ ...part, within: [...within, span] }, opened));
  }

  let latest;

  /** @returns {Span[]} What the page shows. Several of its parts ask, so the answer is kept. */
  function shown({ level, opened }) {
    if (latest?.level !== level || latest.opened !== opened) {
      const spans = spansAt(level);
      const unfolded = opened.length ? spans.flatMap((span) => unfold(span, opened)) : spans;
      latest = { level, opened, spans: unfolded };
    }
    return latest.spans;
  }

  return { total, spansAt, shown };
}
