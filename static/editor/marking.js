import { clamp, clock, element, find, findAll, onClick } from "../video/common.js";
import { rangeText } from "../video/film.js";
import { ask } from "./asking.js";
import { refuse } from "./messages.js";
import { save } from "./server.js";

const TYPED_TIME = /^(\d+:){0,2}\d+([.,]\d+)?$/;

function frameAt(time, { frameLength, duration }) {
  const number = Math.floor(clamp(time + 0.001, 0, duration - frameLength / 2) / frameLength);
  return { start: number * frameLength, end: Math.min((number + 1) * frameLength, duration) };
}

/** @param {import("../video/store.js").State} state */
export const frameOnScreen = ({ moment = 0, film }) => frameAt(moment, film);

function exactClock(time) {
  const milliseconds = Math.round(time * 1000);
  return `${clock(milliseconds / 1000)}.${String(milliseconds % 1000).padStart(3, "0")}`;
}

/**
 * The in and out marks, and what can be done with the passage between them. It includes the
 * frames on which both were set.
 * @param {import("../video/store.js").Store} store
 * @param {import("../video/player.js").Player} player
 * @param {import("./video.js").Marked} marked
 */
export function createMarking(store, player, marked) {
  const { state } = store;
  const { duration, frameLength } = state.film;
  const timeline = find("#timeline");
  const isMarked = () => (state.marks.start ?? state.marks.end) !== undefined;
  const passage = () => ({ start: state.marks.start ?? 0, end: state.marks.end ?? duration });
  const rest = (time) => player.play({ start: frameAt(time, state.film).start }, { paused: true });

  /** A mark that would cross the other one replaces both. */
  function mark(side, time) {
    const marks = { ...state.marks, [side]: time };
    store.update({ marks: marks.end <= marks.start ? { [side]: time } : marks });
  }

  function addHandle(side) {
    const handle = timeline.appendChild(element("div", `handle ${side}`));
    handle.addEventListener("pointerdown", (event) => {
      event.stopPropagation();
      handle.setPointerCapture(event.pointerId);
      const grabbed = { x: event.clientX, time: state.marks[side] };
      handle.onpointermove = ({ clientX }) => {
        const { start, end } = passage();
        const moved = ((clientX - grabbed.x) / timeline.offsetWidth) * duration;
        const within = grabbed.time + moved - (side === "end" ? frameLength : 0);
        const [low, high] = side === "end" ? [start, duration] : [0, end - frameLength];
        const frame = frameAt(clamp(within, low, high), state.film);
        mark(side, frame[side]);
        rest(frame.start);
      };
    });
    // Chromium would take a quick drag for a fling, and spend the next tap on stopping it.
    handle.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    handle.addEventListener("lostpointercapture", () => (handle.onpointermove = null));
    return handle;
  }

  for (const side of ["start", "end"]) {
    const [field, handle] = [find(`#${side}`), addHandle(side)];
    const draw = ({ marks }) => {
      handle.hidden = marks[side] === undefined;
      handle.style.left = `${(marks[side] / duration) * 100}%`;
      field.value = handle.hidden ? "" : exactClock(marks[side]);
    };
    store.watch(["marks"], draw);
    onClick(`#set-${side}`, () => mark(side, frameOnScreen(state)[side]));
    field.addEventListener("change", () => {
      const text = field.value.trim();
      const time = text.replace(",", ".").split(":").reduce((sum, part) => sum * 60 + +part, 0);
      if (!text) return mark(side, undefined);
      if (TYPED_TIME.test(text) && time < duration + 1) return mark(side, Math.min(time, duration));
      refuse(`Write a time like 1:05 or 1:05.200, up to ${clock(duration)}.`);
      draw(state);
    });
  }

  store.watch(["marks"], () => {
    for (const button of findAll("#with-marks button")) button.ariaDisabled = !isMarked();
  });
  const withMarks = (selector, act) =>
    onClick(selector, () => (isMarked() ? act(passage()) : refuse("Mark in and out first.")));
  const dropMarks = () => store.update({ marks: {} });
  withMarks("#drop-marks", dropMarks);
  withMarks("#play-marks", (part) => player.play(part));
  withMarks("#withhold", ({ start, end }) => {
    save({ action: "withhold", time: start, end }, dropMarks);
  });
  withMarks("#programme", (part) => {
    const { refusal } = find("#programme").dataset;
    if (refusal) return refuse(refusal);
    player.pause();
    const known = new FormData(find("[data-saves]") ?? undefined);
    const values = Object.fromEntries(
      ["title", "date", "publish"].map((name) => [name, String(known.get(name) ?? "")]),
    );
    ask(find("#asking-programme"), `A programme of ${rangeText(part)}`, values, (typed) => (
      { action: "programme", time: part.start, end: part.end, values: typed }
    ), dropMarks);
  });

  onClick("#frame-back", () => rest(frameOnScreen(state).start - frameLength / 2));
  onClick("#frame-on", () => rest(frameOnScreen(state).end + frameLength / 2));
  onClick(".content", ({ target }) => {
    const { marks, go } = target.closest("[data-marks], [data-go]")?.dataset ?? {};
    if (go) rest(Number(go));
    if (!marks) return;
    const [start, end] = marks.split(",").map(Number);
    store.update({ marks: { start, end } });
    player.play({ start, end });
  });

  const programmes = find("svg", timeline).appendChild(find("path", timeline).cloneNode());
  programmes.setAttribute("class", "programme-parts");
  function drawProgrammes() {
    const boxes = marked.programmes.map(([start, end]) => `M${start} -1.1H${end}V-.4H${start}z`);
    programmes.setAttribute("d", boxes.join(""));
  }
  drawProgrammes();
  return { drawProgrammes };
}
