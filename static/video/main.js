import { createAddress } from "./address.js";
import { find, linkedSpan, placeAt, topOf } from "./common.js";
import { createGrid } from "./grid.js";
import { createLevels } from "./levels.js";
import { createPlayer } from "./player.js";
import { createSlider } from "./slider.js";
import { createTimeline } from "./timeline.js";
import { createTranscript } from "./transcript.js";

const PARTS_OF_AN_OPENED_GROUP = 6;
const SUMMARY_SECONDS = 3;

/** Join the parts. The state is the level, the spans on the page and the span last chosen. */
function start() {
  const data = JSON.parse(find("#data").textContent);
  const levels = createLevels(data);
  const { total } = levels;
  const [width, height] = data.thumbnailSize;
  let level, spans, chosen, now, summaryPlaying;

  find("main").style.setProperty("--shape", width / height);
  const transcript = createTranscript(data);
  const player = createPlayer(data, { onTime: follow, onLeave: () => setSummaryPlaying(false) });
  const timeline = createTimeline(data, { onSeek: (start) => choose({ start }) });
  const address = createAddress(data, total, { onVisit: restore });
  const slider = createSlider(data, total, {
    onSlide: (count) => setLevel(total - count, grid.lookingAt()),
    onSettle: () => remember(),
  });
  const grid = createGrid(data);
  const placeNow = () => placeAt(spans, now);

  function show(newSpans, place) {
    spans = newSpans;
    slider.show(total - level, spans.length);
    timeline.show(spans);
    grid.show(spans, place);
    if (now !== undefined) follow(now);
  }

  function setLevel(newLevel, place) {
    level = newLevel;
    show(levels.spansAt(level), place);
  }

  function follow(time) {
    now = time;
    const place = placeNow();
    grid.highlight(place, time);
    timeline.follow(time, spans[place]);
    transcript.follow(time);
  }

  function remember(options) {
    address.remember({ span: chosen, level }, options);
  }

  /** A `step` is a click on a link: Back undoes it, and the page stays where it is. */
  function choose(span, { step = false } = {}) {
    chosen = span;
    setSummaryPlaying(false);
    player.play(span);
    remember({ step });
    if (!step) grid.reveal(placeNow());
  }

  function restore({ span, level: newLevel = data.defaultLevel }) {
    chosen = span;
    setSummaryPlaying(false);
    if (newLevel !== level) setLevel(newLevel, grid.lookingAt());
    if (!span) return player.pause();
    player.play(span, { paused: span.end !== undefined });
    grid.reveal(placeNow());
  }

  function move(by) {
    const place = now === undefined ? 0 : placeNow() + by;
    if (!spans[place]) return;
    choose(spans[place]);
    if (document.activeElement.closest("#grid")) find("a", grid.tileAt(place)).focus();
  }

  /** Open or close a group: put `parts` in the place of what lies within it. */
  function regroup(group, parts, tile) {
    const before = spans.filter((span) => span.last < group.first);
    const after = spans.filter((span) => span.first > group.last);
    show([...before, ...parts, ...after], { time: group.start, top: topOf(tile) });
    grid.tileAt(before.length).lastElementChild.focus({ preventScroll: true });
  }

  function setSummaryPlaying(on) {
    summaryPlaying = on;
    find("#play-summary").textContent = on ? data.words.stop_summary : data.words.play_summary;
  }

  /** Play a few seconds around one picture, and then the next. False after the last. */
  function playSummaryFrom(place) {
    setSummaryPlaying(place < spans.length);
    if (!summaryPlaying) return false;
    const { index } = spans[place];
    // The keyframe's own span, and not its group's, so that the excerpt holds no cut.
    const [{ start: from, end: to }] = levels.spansAt(0, index, index);
    const latestEnd = Math.min(data.times[index] + SUMMARY_SECONDS / 2, to);
    const start = Math.max(latestEnd - SUMMARY_SECONDS, from);
    const watched = grid.seesCurrent();
    const then = () => playSummaryFrom(placeAt(spans, start) + 1);
    player.play({ start, end: Math.min(start + SUMMARY_SECONDS, to) }, { then });
    if (watched) grid.reveal(place);
    return true;
  }

  find(".content").addEventListener("click", (event) => {
    const control = event.target.closest(".tile a, .lines a, .tile button");
    if (!control || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const tile = control.parentNode;
    if (control.matches(".open")) {
      const openedFrom = tile.span.openedFrom ?? tile.span;
      const parts = levels.split(tile.span, PARTS_OF_AN_OPENED_GROUP);
      regroup(tile.span, parts.map((part) => ({ ...part, openedFrom })), tile);
    } else if (control.matches(".close")) {
      regroup(tile.span.openedFrom, [tile.span.openedFrom], tile);
    } else {
      const { start, end } = tile.span ?? linkedSpan(control, data);
      // Speech runs on from line to line, so a line of the transcript does not stop.
      choose(control.closest(".lines") ? { start } : { start, end }, { step: true });
    }
  });
  addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (by && !modified && !document.activeElement.closest("input, select, video, #timeline")) move(by);
  });
  find("#previous").onclick = () => move(-1);
  find("#next").onclick = () => move(1);
  find("#default-level").onclick = () => {
    setLevel(data.defaultLevel, grid.lookingAt());
    remember();
  };
  find("#fit").onclick = () => {
    grid.fit(total, (count) => setLevel(total - count));
    remember();
  };
  find("#play-summary").onclick = () => {
    if (!summaryPlaying) return playSummaryFrom(0);
    setSummaryPlaying(false);
    player.pause();
  };
  find("#copy-link").onclick = () => {
    const inChosen = chosen && now >= chosen.start && now <= chosen.end;
    address.copy({ span: inChosen ? chosen : now && { start: now }, level });
  };

  setLevel(data.defaultLevel);
  document.documentElement.classList.add("ready");
  address.visit();
}

addEventListener("DOMContentLoaded", start);
