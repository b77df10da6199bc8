import { find } from "./common.js";
import { downloadVideo, showNotice } from "./download.js";

/** Plays spans, and stops on their last frame. `onTime` follows the playhead. */
export function createPlayer(data, { onTime, onLeave }) {
  const video = find("video");
  const playOn = find("#play-on");
  let wanted; // What was asked for while the video was not yet able to seek there.
  let playing; // The span that will stop, and what to do then.
  let downloading, animation;

  const time = () => (wanted ? wanted.start + data.margin : video.currentTime);

  function canSeek(to) {
    const { seekable } = video;
    return seekable.length > 0 && seekable.end(seekable.length - 1) > to;
  }

  /** Go to `start`, and play unless `paused`. At `end`, if there is one, call `then` or stop. */
  function play({ start, end }, { paused = false, then = undefined } = {}) {
    wanted = { start, end, paused, then };
    playing = undefined;
    playOn.hidden = true;
    onTime(time());
    video.preload = "metadata";
    if (video.readyState) return begin();
    if (video.error || paused) video.load();
    video.currentTime = time();
    // Phones allow sound only if playing is asked for during the tap itself.
    if (!paused) resume();
  }

  function resume() {
    // A refusal leaves the video paused at the right place, and errors have an event of their own.
    video.play().catch(() => {});
  }

  function begin() {
    if (!video.videoWidth) return fail();
    if (!wanted) return;
    // The copy can be a little shorter than the summary says.
    const target = Math.min(time(), video.duration - data.frameLength);
    if (canSeek(target) || video.src.startsWith("blob:")) video.currentTime = target;
    else if (wanted.start || video.currentTime > data.frameLength) return download();
    if (!downloading) find("#notice").hidden = true;
    if (wanted.paused) video.pause();
    else resume();
    playing = wanted.end === undefined ? undefined : wanted;
    wanted = undefined;
  }

  async function download() {
    video.pause();
    if (downloading) return;
    downloading = true;
    const copy = await downloadVideo(data);
    downloading = false;
    if (copy) video.src = copy;
    else abandon();
  }

  function abandon() {
    wanted = playing = undefined;
    onLeave();
  }

  function fail() {
    video.pause();
    abandon();
    showNotice(data.words.cannot_play, { dismiss: data.words.close });
  }

  // Browsers overshoot the end of a `#t=` span by several frames, and `timeupdate` is as coarse.
  // So look at every repaint, stop a little early, and then step onto the last frame exactly.
  function watch() {
    cancelAnimationFrame(animation);
    if (!video.paused) animation = requestAnimationFrame(watch);
    if (video.readyState) onTime(time());
    if (!playing || video.seeking || (video.paused && !video.ended)) return;
    const { start, end, then } = playing;
    const early = Math.max(data.frameLength, 0.05 * video.playbackRate);
    if (video.currentTime < end - early && !video.ended) return;
    playing = undefined;
    if (then?.()) return;
    video.pause();
    const last = Math.max(Math.min(end, video.duration) - data.margin, start);
    if (canSeek(last)) {
      video.currentTime = last;
      // A busy Chromium may keep the frame that it paused on until it is asked again.
      setTimeout(() => {
        if (video.paused && Math.abs(time() - last) < 0.001) video.currentTime = last + 0.001;
      }, 250);
    }
    playOn.hidden = end > data.duration - data.frameLength;
  }

  video.addEventListener("loadedmetadata", begin);
  video.addEventListener("error", fail);
  video.addEventListener("timeupdate", watch);
  video.addEventListener("ended", watch);
  video.addEventListener("play", () => {
    playOn.hidden = true;
    watch();
  });
  video.addEventListener("seeking", () => {
    // The visitor has left the span by the browser's own controls.
    const now = video.currentTime;
    if (playing && (now < playing.start - data.frameLength || now > playing.end)) abandon();
  });
  playOn.addEventListener("click", () => {
    video.focus({ preventScroll: true });
    resume();
  });

  return {
    play,
    pause() {
      wanted = playing = undefined;
      playOn.hidden = true;
      video.pause();
    },
  };
}
