import { askServer, downloadVideo } from "./download.js";
import { hideNotice, showNotice } from "./notice.js";

const ASK_AGAIN_MS = 150;

/**
 * Getting a <video> to a moment, whatever state the browser, the network and the server are in.
 * @param {HTMLVideoElement} video
 * @param {import("./film.js").Film} film
 * @param {() => void} onOtherSeek For a seek from elsewhere, such as the browser's own controls.
 */
export function createMedia(video, { frameLength, words }, onOtherSeek) {
  /** @type {{time: number, paused: boolean}} What was asked for, until the video can seek. */
  let wanted;
  let sought, asking;
  let serverSeeks = !video.src.startsWith("http");

  // WebKit can announce the metadata before it knows the duration, and freezes if it is told to
  // seek any sooner.
  const isReady = () => video.readyState > 0 && video.duration > 0;

  /** Whether the video's own time can be believed. */
  const hasArrived = () => !wanted && isReady() && !video.error;
  const isNearSought = () => Math.abs(video.currentTime - sought) < 0.25;

  function canSeek(time) {
    const { seekable } = video;
    return serverSeeks || (seekable.length > 0 && seekable.end(seekable.length - 1) > time);
  }

  function seek(time) {
    video.currentTime = sought = time;
  }

  /** Pause on a frame. A busy browser may keep the one that it paused on, until asked again. */
  function restOn(time) {
    pause();
    if (!canSeek(time)) return;
    seek(time);
    const askAgain = () => {
      if (video.paused && sought === time) seek(time + 0.001);
    };
    video.addEventListener("seeked", () => setTimeout(askAgain, ASK_AGAIN_MS), { once: true });
  }

  function resume() {
    if (wanted) wanted.paused = false;
    // A refusal leaves the video paused at the right place, and errors have an event of their own.
    video.play().catch(() => {});
  }

  function pause() {
    if (wanted) wanted.paused = true;
    video.pause();
  }

  function goTo(time, paused) {
    wanted = { time, paused };
    if (asking) return;
    video.preload = "metadata";
    // A video that has lost its connection does not make another by itself.
    if (video.error || (paused && !video.readyState)) video.load();
    if (isReady()) arrive();
    // Phones allow sound only if playing is asked for during the tap itself.
    else if (!paused) resume();
  }

  function arrive() {
    if (!wanted || asking || !isReady()) return;
    // The copy can be a little shorter than the summary says.
    const time = Math.min(wanted.time, video.duration - frameLength / 2);
    const isThere = Math.abs(video.currentTime - time) < frameLength;
    if (canSeek(time)) seek(time);
    else if (!isThere) return recover();
    const { paused } = wanted;
    wanted = undefined;
    hideNotice();
    if (paused) pause();
    else resume();
  }

  /** Find out why the video failed or cannot seek. WebKit fails where others only cannot seek. */
  async function recover() {
    if (asking) return;
    asking = true;
    wanted ??= { time: video.currentTime, paused: video.paused };
    video.pause();
    const { ignoresRanges, size, unreachable } = await askServer(video.src);
    const copy = ignoresRanges && (await downloadVideo(video.src, size, words));
    asking = false;
    if (copy) {
      serverSeeks = true;
      video.src = copy;
    } else if (ignoresRanges) {
      wanted = undefined;
    } else if (video.error) {
      const lost = unreachable || video.error.code === MediaError.MEDIA_ERR_NETWORK;
      fail(lost ? words.connection_lost : words.cannot_play);
    } else {
      serverSeeks = true;
      arrive();
    }
  }

  function fail(message) {
    wanted = undefined;
    video.pause();
    showNotice(message, { dismiss: words.close });
  }

  for (const type of ["loadedmetadata", "durationchange", "loadeddata"]) {
    video.addEventListener(type, arrive);
  }
  video.addEventListener("error", recover);
  video.addEventListener("seeking", () => {
    if (!hasArrived() || isNearSought()) return;
    sought = video.currentTime;
    onOtherSeek();
  });
  video.addEventListener("seeked", () => {
    // Paused during its first seek, Chromium shows the right frame but goes back to 0:00.
    if (!video.currentTime && sought && !isNearSought()) seek(sought);
  });
  video.addEventListener("timeupdate", () => {
    // The browser knows the sound's format, but not the picture's.
    const { played } = video;
    const hasPlayed = played.length && played.end(0) - played.start(0) > 1;
    if (hasPlayed && !video.videoWidth && !video.paused) fail(words.cannot_play);
  });

  return { goTo, canSeek, seek, restOn, resume, pause, hasArrived };
}
