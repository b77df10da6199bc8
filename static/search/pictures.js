// The pictures that answer a question: those closest to its words, or to another picture.

import { clock, element, isModified } from "../video/common.js";
import { closestTo } from "./closest.js";
import { load, say, settings } from "./data.js";
import { wrap } from "./hits.js";
import { along, loadLook, loadOwn, readVector } from "./looks.js";
import { meaningOf } from "./vocabulary.js";

/** @typedef {Record<string, string>} Question */

/** A picture is named in an address by its folder and its file, which outlast a rebuild. */
const nameOf = (image) => image.replace(/^.*\/|\.\w+$/g, "");
const stepsOf = (question) => Math.max(parseInt(question.further) || 0, 0);
const onlyNote = (name) => ({ groups: [], notes: () => [say(name)] });

const asGroups = (found, whole) =>
  found.map(({ video, picture, score }) => ({ video, kind: "seen", score, lines: [picture], whole }));

/** @param {Question} question */
function linkToQuestion(className, words, question) {
  const fields = Object.entries(question).filter(([, value]) => value);
  return wrap("a", `asks ${className}`, [say(words)], { href: `?${new URLSearchParams(fields)}` });
}

/** @param {Question} question */
const furtherNote = (question) => wrap("span", "", [
  `${say("may_be_more")} `,
  linkToQuestion("further", "look_further", { ...question, further: String(stepsOf(question) + 1) }),
]);

/** @param {Question} question */
async function picturesOf(question, allows) {
  // A video's folder that is copied out has no vocabulary, but its text can still be searched.
  const meaning = settings.vocabulary && await meaningOf(question.q).catch(() => undefined);
  if (!meaning) return onlyNote("no_vocabulary");
  const { vector, strictness, unknown } = meaning;
  const leftOut = unknown.length && say("unknown_words", { words: unknown.join(", ") });
  // Beside a list of what was said or written, it need not be explained that a name is no picture.
  if (!vector) return { groups: [], notes: ({ length }) => [!length && leftOut] };
  const floor = settings.pictures.floor * strictness;
  const { found, mayBeMore } = await closestTo(vector, { allows, steps: stepsOf(question), floor });
  const wantsPictures = ["", "seen"].includes(question.in);
  return {
    groups: asGroups(found, !unknown.length),
    notes: ({ pictureCount }) => [
      ...pictureCount ? [say("closest"), leftOut] : [],
      mayBeMore && wantsPictures && furtherNote(question),
    ],
  };
}

/** @param {Question} question */
async function picturesLike(question, allows) {
  const folder = question.like.slice(0, question.like.lastIndexOf("/") + 1);
  const video = (await load("pictures")).folders.indexOf(folder);
  const images = video < 0 ? [] : await loadOwn(video, "images");
  const picture = images.findIndex((image) => folder + nameOf(image) === question.like);
  if (picture < 0) return onlyNote("picture_gone");
  const [start, , image, written] = await loadLook(video, picture);
  const { found, mayBeMore } = await closestTo(readVector(written), { allows, steps: stepsOf(question), scoreOf: along });
  const model = (addressOf) => wrap("span", "model", [
    element("img", "", { alt: say("picture_at", { time: clock(start) }), src: addressOf(folder + image) }),
    say("closest_to_this"),
  ]);
  return {
    groups: asGroups(found.filter((each) => each.video !== video || each.picture !== picture), true),
    notes: (_, addressOf) => [model(addressOf), mayBeMore && furtherNote(question)],
  };
}

/**
 * @param {Question} question
 * @param {(video: number) => boolean} allows Whether a video passes the filters.
 * @returns {Promise<{
 *   groups: import("./search.js").Group[],
 *   notes: (counts: {length: number, pictureCount: number}, addressOf: (image: string) => string) => any[],
 * } | undefined>}
 */
export async function findPictures(question, allows) {
  if (!settings.pictures) return undefined;
  if (question.q) return picturesOf(question, allows);
  if (question.like) return picturesLike(question, allows);
}

/** "More like this", if the video's pictures were recognised. The question's filters stay. */
export async function likeLink(video, image, start, question) {
  const folder = settings.pictures && (await load("pictures")).folders[video];
  if (typeof folder !== "string") return undefined;
  const like = folder + nameOf(image);
  const link = linkToQuestion("like", "more_like_this", { ...question, q: "", in: "", further: "", sort: "", like });
  link.setAttribute("aria-label", `${link.textContent}: ${say("picture_at", { time: clock(start) })}`);
  return link;
}

/**
 * Follow "More like this" and "Look further" without loading the page again.
 * @param {(question: Question) => void} ask
 */
export function onAsking(ask) {
  document.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a.asks");
    if (!(link instanceof HTMLAnchorElement) || isModified(event)) return;
    event.preventDefault();
    ask(Object.fromEntries(new URLSearchParams(link.search)));
  });
}
