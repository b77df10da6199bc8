import { clamp, clock, element, find, onSliderKeys, placeAt, placeOf } from "./common.js";

const MOST_DIVISIONS = 120; // Any closer together, they would leave nothing between them.

/**
 * The video to scale: pictures, chapters, gaps and marks, with a preview under the pointer.
 * @param {import("./store.js").Store} store
 * @param {import("./player.js").Player} player
 */
export function createTimeline(store, player) {
  const { state } = store;
  const { duration, frameLength, words } = state.film;
  const timeline = find("#timeline");
  const [svg, preview, playhead] = ["svg", ".preview", ".playhead"].map((s) => find(s, timeline));
  const picture = element("img", "", { alt: "" });
  const lastMoment = Math.max(duration - frameLength, 0);

  /** The bar reaches from 0 to 1 down the drawing, whose width is in seconds. */
  function draw(name, shapes) {
    const path = find(`.${name}`, svg) ?? svg.appendChild(find("path", svg).cloneNode());
    path.setAttribute("class", name);
    path.setAttribute("d", shapes.join(""));
  }

  const box = ({ start, end }, top, bottom) => `M${start} ${top}H${end}V${bottom}H${start}z`;

  function describe(time) {
    const gap = state.film.gapAt(time);
    const name = gap ? words[gap.reason] : state.film.chapterAt(time)?.title;
    return name ? `${clock(time)} · ${name}` : clock(time);
  }

  store.watch(["film", "level", "opened", "sliding"], ({ film, sliding }) => {
    // Among so many, no change would be seen until the slider is let go.
    if (sliding && film.shown(state).length > MOST_DIVISIONS) return;
    const divisions = [0];
    for (const { start } of film.shown(state)) {
      if (start > divisions.at(-1) + duration / MOST_DIVISIONS) divisions.push(start);
    }
    draw("spans", divisions.map((start) => `M${start} 0v1`));
  });
  store.watch(["film", "level", "opened", "moment"], ({ film, moment }) => {
    const spans = film.shown(state);
    const current = moment === undefined ? [] : [film.partOf(spans[placeAt(spans, moment)])];
    const time = Math.min(moment ?? 0, duration);
    draw("current", current.map((part) => box(part, -0.2, 1.2)));
    playhead.style.left = `${(time / duration) * 100}%`;
    timeline.ariaValueNow = Math.floor(time);
    timeline.ariaValueText = describe(time);
  });
  store.watch(["film"], ({ film: { gaps, chapters } }) => {
    const withheld = gaps.filter((gap) => gap.reason === "withheld");
    const junk = gaps.filter((gap) => gap.reason !== "withheld");
    draw("junk", junk.flatMap((gap) => [box(gap, -0.25, 0.4), box(gap, 0.6, 1.25)]));
    draw("withheld", withheld.map((gap) => box(gap, 0, 1)));
    draw("chapter-starts", chapters.map(({ start }) => `M${start} -.7V1`));
  });
  store.watch(["marks"], ({ marks: { start, end } }) => {
    const passage = { start: start ?? 0, end: end ?? duration };
    draw("marked", (start ?? end) === undefined ? [] : [box(passage, 1.5, 1.9)]);
  });

  function timeAt(event) {
    const { left, width } = timeline.getBoundingClientRect();
    return clamp(((event.clientX - left) / width) * duration, 0, lastMoment);
  }

  function showPreview(event) {
    const { film } = state;
    const time = timeAt(event);
    const source = film.gapAt(time)?.image ?? film.pictureOf(placeOf(film.starts, Number, time));
    if (source && picture.getAttribute("src") !== source) picture.src = source;
    picture.hidden = !source;
    preview.prepend(picture);
    preview.hidden = false;
    preview.style.setProperty("--at", time / duration);
    find("span", preview).textContent = describe(time);
  }

  timeline.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    timeline.setPointerCapture(event.pointerId);
    showPreview(event);
  });
  timeline.addEventListener("pointermove", showPreview);
  timeline.addEventListener("pointerup", (event) => {
    if (timeline.hasPointerCapture(event.pointerId)) player.play({ start: timeAt(event) });
  });
  timeline.addEventListener("pointerleave", () => (preview.hidden = true));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") preview.hidden = true;
  });
  onSliderKeys(timeline, 5, () => 60, (change) => {
    const start = clamp((state.part ? player.here() : 0) + change, 0, lastMoment);
    player.play({ start }, { paused: !state.playing });
  });
}
