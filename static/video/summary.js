import { clamp, find, onClick } from "./common.js";

const SHARE_OF_THE_VIDEO = 1 / 5;
const LONGEST_SUMMARY = 120; // Seconds.
const SHORTEST_EXCERPT = 1;

/**
 * An excerpt around each picture shown. If there is no time for so many, a coarser level serves.
 * @param {import("./store.js").State} state
 */
function excerptsOf(state) {
  const { film } = state;
  let left = clamp(film.contentLength * SHARE_OF_THE_VIDEO, SHORTEST_EXCERPT, LONGEST_SUMMARY);
  const most = Math.floor(left / SHORTEST_EXCERPT);
  const shown = film.shown(state);
  const spans = shown.length > most ? film.spansAt(film.total - most) : shown;
  // The keyframe's own span, and not its group's, so that the excerpt holds no cut.
  const excerpts = spans.map(({ index }) => ({
    ...film.partOf({ first: index, last: index }),
    time: film.times[index],
  }));
  // Short shots come first, and leave the time that they cannot use to the others.
  const lengthOf = ({ start, end }) => end - start;
  const byLength = [...excerpts].sort((one, other) => lengthOf(one) - lengthOf(other));
  byLength.forEach((excerpt, done) => {
    const length = Math.min(lengthOf(excerpt), left / (excerpts.length - done));
    excerpt.start = clamp(excerpt.time - length / 2, excerpt.start, excerpt.end - length);
    excerpt.end = excerpt.start + length;
    left -= length;
  });
  return excerpts;
}

/**
 * "Play summary".
 * @param {import("./store.js").Store} store
 * @param {import("./player.js").Player} player
 */
export function createSummary(store, player) {
  function playEach(excerpts) {
    if (excerpts.length) player.play(excerpts[0], { then: () => playEach(excerpts.slice(1)) });
    return excerpts.length > 0;
  }

  onClick("#play-summary", () => {
    if (store.state.inSummary) player.stop();
    else playEach(excerptsOf(store.state));
  });
  onClick("#stop-summary", () => {
    find("#play").focus({ preventScroll: true });
    player.stop();
  });
  store.watch(["inSummary"], ({ inSummary, film: { words } }) => {
    find("#play-summary")?.replaceChildren(inSummary ? words.stop_summary : words.play_summary);
    document.body.classList.toggle("in-summary", inSummary);
  });
}
