import { find } from "./common.js";
import { createMedia } from "./media.js";

/** @typedef {ReturnType<typeof createPlayer>} Player */

/**
 * Plays parts, jumps over gaps and stops on a part's last frame. It alone updates the part and
 * the moment. Each jump is told to the <video> as a "skip" event, whose detail is the gap.
 * @param {import("./store.js").Store} store
 */
export function createPlayer(store) {
  const { state } = store;
  const { margin, frameLength, duration } = state.film;
  /** @type {HTMLVideoElement} */
  const video = find("video");
  const media = createMedia(video, state.film, followSeek);
  let afterwards, animation;
  let visited; // Junk that the visitor went into on purpose, and so wants to see.

  /** Where a part would have to start, to open on the frame now shown. */
  const here = () => Math.max(state.moment - margin, 0);
  const isOver = () =>
    state.film.afterGaps(state.moment + frameLength) > duration - frameLength;

  /**
   * Go to the part's start, or to `at`, and play unless `paused`. At its end call `then`, if
   * given, and stop unless that returns true.
   * @param {import("./film.js").Part} part
   */
  function play(part, { paused = false, at = part.start + margin, then = undefined } = {}) {
    const atEnd = at > part.start + margin && at > part.end - 2 * margin;
    afterwards = then;
    visited = state.film.gapAt(at);
    media.goTo(at, paused);
    store.update({ part, moment: at, atEnd, inSummary: Boolean(then), unfolded: true });
  }

  /** Forget where the part ends. */
  function release() {
    afterwards = undefined;
    store.update({ part: { start: here() }, atEnd: false, inSummary: false });
  }

  function toggle() {
    if (!video.paused) return media.pause();
    if (state.moment === undefined || video.ended || (state.atEnd && isOver())) {
      return play({ start: state.film.afterGaps(0) % duration });
    }
    if (state.atEnd) release();
    if (video.error) play(state.part, { at: state.moment, then: afterwards });
    else media.resume();
  }

  function stopAt(end) {
    if (afterwards?.()) return;
    const last = Math.max(Math.min(end, video.duration) - margin, state.part.start);
    media.restOn(last);
    afterwards = undefined;
    store.update({ moment: last, atEnd: true, inSummary: false });
  }

  // Browsers overshoot the end of a `#t=` span by several frames, and `timeupdate` is as coarse.
  // So look at every repaint, stop a little early, and then step onto the last frame exactly.
  function watch() {
    cancelAnimationFrame(animation);
    if (!video.paused) animation = requestAnimationFrame(watch);
    if (!state.part || !media.hasArrived()) return;
    store.update({ moment: video.currentTime });
    if (state.atEnd || video.seeking || (video.paused && !video.ended)) return;
    const soon = video.currentTime + Math.max(frameLength, 0.05 * video.playbackRate);
    const { end } = state.part;
    if (end !== undefined && (soon >= end || video.ended)) return stopAt(end);
    const gap = state.film.gapAt(soon);
    if (gap?.skipped && (gap !== visited || gap.reason === "withheld")) skip(gap);
  }

  function skip(gap) {
    const next = state.film.afterGaps(gap.end);
    if (next > Math.min(state.part.end ?? duration, duration) - frameLength) stopAt(gap.start);
    else if (media.canSeek(next)) media.seek(next + margin);
    else return;
    video.dispatchEvent(new CustomEvent("skip", { detail: gap }));
  }

  function followSeek() {
    const moment = video.currentTime;
    visited = state.film.gapAt(moment);
    store.update({ moment, atEnd: false });
    if (!(state.part?.start <= moment && moment < state.part.end)) release();
  }

  /** Paused, the part is what is left of it, so that its link opens on this frame. */
  function notePause() {
    if (!video.paused || !state.part || state.atEnd || !media.hasArrived()) return;
    store.update({ moment: video.currentTime });
    const moved = Math.abs(here() - state.part.start) > frameLength / 2;
    if (moved) store.update({ part: { ...state.part, start: here() } });
  }

  video.addEventListener("timeupdate", watch);
  video.addEventListener("ended", watch);
  video.addEventListener("pause", notePause);
  video.addEventListener("seeked", notePause);
  video.addEventListener("play", () => {
    // The browser's own controls, or a headset's, can start the video too.
    if (!state.part) store.update({ moment: video.currentTime });
    if (!video.paused && (!state.part || state.atEnd)) release();
    store.update({ unfolded: true });
    watch();
  });
  for (const type of ["play", "pause", "emptied"]) {
    video.addEventListener(type, () => store.update({ playing: !video.paused }));
  }

  return {
    play,
    toggle,
    here,
    isOver,
    pause: media.pause,
    /** Pause, and leave the part and the summary. */
    stop() {
      media.pause();
      release();
    },
    /** As before anything was played. */
    reset() {
      media.pause();
      afterwards = undefined;
      const nothing = { part: undefined, moment: undefined };
      store.update({ ...nothing, atEnd: false, inSummary: false, unfolded: false });
    },
  };
}
