import { clamp, clock, element, find, placeAt } from "./common.js";
import { pictureOf } from "./tiles.js";

/** The spans to scale under the player, with the playhead and a preview under the pointer. */
export function createTimeline(data, { onSeek }) {
  const timeline = find("#timeline");
  const preview = find(".preview", timeline);
  const picture = element("img", "", { alt: "" });
  const lastMoment = Math.max(data.duration - data.frameLength, 0);
  let spans = [];
  let now = 0;

  function timeAt(event) {
    const { left, width } = timeline.getBoundingClientRect();
    return clamp(((event.clientX - left) / width) * data.duration, 0, lastMoment);
  }

  function showPreview(event) {
    const time = timeAt(event);
    const source = pictureOf(spans[placeAt(spans, time)].index, data);
    if (picture.getAttribute("src") !== source) picture.src = source;
    preview.prepend(picture);
    preview.hidden = false;
    preview.style.setProperty("--at", time / data.duration);
    find("span", preview).textContent = clock(time);
  }

  timeline.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    timeline.setPointerCapture(event.pointerId);
    showPreview(event);
  });
  timeline.addEventListener("pointermove", showPreview);
  timeline.addEventListener("pointerup", (event) => {
    if (timeline.hasPointerCapture(event.pointerId)) onSeek(timeAt(event));
  });
  timeline.addEventListener("pointerleave", () => (preview.hidden = true));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") preview.hidden = true;
  });
  timeline.addEventListener("keydown", (event) => {
    const change = {
      ArrowLeft: -5, ArrowDown: -5, PageDown: -60, Home: -Infinity,
      ArrowRight: 5, ArrowUp: 5, PageUp: 60, End: Infinity,
    }[event.key];
    if (!change || event.altKey || event.metaKey) return;
    event.preventDefault();
    onSeek(clamp(now + change, 0, lastMoment));
  });

  return {
    show(newSpans) {
      spans = newSpans;
      // Gaps that were any closer together would leave nothing between them.
      const closest = data.duration / 120;
      const gaps = [0];
      for (const { start } of spans) if (start > gaps.at(-1) + closest) gaps.push(start);
      find(".spans", timeline).setAttribute("d", gaps.map((start) => `M${start} 0v1`).join(""));
    },
    follow(time, { start, end }) {
      now = time;
      find(".current", timeline).setAttribute("d", `M${start} -.3H${end}V1.3H${start}z`);
      find(".playhead", timeline).style.left = `${Math.min(time / data.duration, 1) * 100}%`;
      timeline.ariaValueNow = Math.floor(Math.min(time, data.duration));
      timeline.ariaValueText = clock(time);
    },
  };
}
