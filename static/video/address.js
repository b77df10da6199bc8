// The state as a fragment: #t=START,END&level=N&open=3-9,3-5&lang=it&captions=off&in=1&out=2

import { timeFragment } from "./common.js";

const TIME = String.raw`((?:\d+:){0,2}\d+(?:\.\d*)?)`;

const secondsOf = (text) => text?.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);

/** A Media Fragments range as a part, or undefined if it is absent or malformed. */
function readRange(text) {
  const match = text?.match(`^(?:npt:)?(?=.)${TIME}?(?:,${TIME})?$`);
  if (!match) return undefined;
  const [start = 0, end] = match.slice(1).map(secondsOf);
  return end <= start ? undefined : { start, end };
}

/** The part that a link to the video plays, without the margin that the link has for safety. */
export function linkedPart(link, { margin }) {
  const { start, end } = readRange(link.hash.slice("#t=".length));
  return { start: Math.max(start - margin, 0), end };
}

/**
 * What the page's address asks for. Whatever is malformed or out of range keeps its default.
 * @param {import("./film.js").Film} film
 */
export function readAddress({ duration, total, defaultLevel }) {
  const fields = new URLSearchParams(location.hash.slice(1));
  // Search engines link to a moment by the query.
  const part = readRange(fields.get("t") ?? new URLSearchParams(location.search).get("t"));
  const level = Number(fields.get("level")?.match(/^\d+$/)?.[0]);
  const [start, end] = ["in", "out"].map((name) => {
    const time = readRange(fields.get(name))?.start;
    return time <= duration ? time : undefined;
  });
  return {
    part: part?.start < duration ? part : undefined,
    level: level < total ? level : defaultLevel,
    opened: fields.get("open")?.match(/\d+-\d+/g) ?? [],
    language: fields.get("lang") ?? undefined,
    captions: fields.get("captions") !== "off",
    marks: end <= (start ?? 0) ? {} : { start, end },
  };
}

/** @param {import("./store.js").State} state */
export function fragmentOf({ part, level, opened, language, captions, marks }) {
  const fields = [
    part && timeFragment(part.start, part.end),
    `level=${level}`,
    opened.length && `open=${opened}`,
    language && `lang=${encodeURIComponent(language)}`,
    !captions && "captions=off",
    marks.start >= 0 && `in=${Number(marks.start.toFixed(3))}`,
    marks.end && `out=${Number(marks.end.toFixed(3))}`,
  ];
  return `#${fields.filter(Boolean).join("&")}`;
}
