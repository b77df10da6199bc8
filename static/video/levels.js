/**
 * The hierarchy of pictures. A span is a run of keyframes, `first` to `last`, from `start` to
 * `end` in seconds, that the keyframe `index` stands for.
 */
export function createLevels({ starts, duration, lastLevels, parents }) {
  const total = starts.length;
  const byLastLevel = [];
  lastLevels.forEach((level, index) => (byLastLevel[level] = index));

  // partedUntil[i] is the last level at which keyframe i is not in the group of the one before.
  const partedUntil = [];
  const firsts = [...starts.keys()];
  for (const index of byLastLevel.slice(0, -1)) {
    const [left, right] = [index, parents[index]].sort((one, other) => one - other);
    partedUntil[firsts[right]] = lastLevels[index];
    firsts[parents[index]] = firsts[left];
  }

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

  /** A group as it was before its last few merges: in at most `most` parts. */
  function split({ first, last }, most) {
    const merges = partedUntil.slice(first + 1, last + 1).sort((one, other) => other - one);
    return spansAt(merges.slice(0, most - 1).pop(), first, last);
  }

  return { total, spansAt, split };
}
