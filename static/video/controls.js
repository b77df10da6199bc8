import { clock, fill, find, onClick } from "./common.js";
import { rangeText } from "./film.js";

const SKIP_MESSAGE_MS = 4000;

/**
 * The player's buttons. They replace the browser's, whose seek bar would double the timeline.
 * @param {import("./store.js").Store} store
 * @param {import("./player.js").Player} player
 */
export function createControls(store, player) {
  const { words, duration } = store.state.film;
  const [video, play, playOn] = ["video", "#play", "#play-on"].map((name) => find(name));

  store.watch(["atEnd"], ({ atEnd }) => {
    if (playOn === document.activeElement) (play ?? video).focus({ preventScroll: true });
    playOn.hidden = !atEnd || player.isOver();
  });
  onClick("#play-on", player.toggle);
  // A theme's player may have only the browser's controls.
  if (!play) return;

  video.controls = false;
  store.watch(["playing", "unfolded"], ({ playing, unfolded }) => {
    play.ariaLabel = play.title = playing ? words.pause : words.play;
    find("#player").classList.toggle("playing", playing);
    find("#player").classList.toggle("unfolded", unfolded);
  });
  store.watch(["moment"], ({ moment = 0 }) => {
    find("#clock").textContent = `${clock(moment)} / ${clock(duration)}`;
  });
  onClick("#play", player.toggle);
  onClick("video", () => video.controls || player.toggle());
  onClick("#fold", () => {
    player.pause();
    play.focus({ preventScroll: true });
    store.update({ unfolded: false });
  });

  onClick("#mute", () => (video.muted = !video.muted));
  video.addEventListener("volumechange", () => (find("#mute").ariaPressed = video.muted));
  find("#speed").addEventListener("change", ({ target }) => {
    video.defaultPlaybackRate = video.playbackRate = Number(target.value);
  });
  // An iPhone has only the prefixed call.
  const enterFullScreen = video.requestFullscreen ?? video.webkitEnterFullscreen;
  onClick("#full-screen", () => enterFullScreen.call(video));
  video.addEventListener("fullscreenchange", () => {
    video.controls = Boolean(document.fullscreenElement);
  });

  let timer;
  video.addEventListener("skip", ({ detail: gap }) => {
    const message = find("#skipped");
    message.textContent = fill(words.skipped, { what: words[gap.reason], when: rangeText(gap) });
    clearTimeout(timer);
    timer = setTimeout(() => message.replaceChildren(), SKIP_MESSAGE_MS);
  });
}
