// Making the list's items: a card for a video, and a row for a moment.

import { clock, element, find, timeFragment } from "../video/common.js";
import { load, loadRow, say, unpack } from "./data.js";
import { bestText, hasPhrase, marked, quotation, wrap } from "./hits.js";

/** @typedef {import("./listing.js").Entry} Entry */

const MOST_SUBJECTS = 6;

// Cards are copies of card.html's blank, so that a theme changes them in one place.
const blankCard = find("#card").content.firstElementChild;

/** A video as `Card` in collection_cards.py describes it. */
async function loadCard(number) {
  const [folder, title, date, , length, , upright, poster, strip] =
    await loadRow("cards", (await load("videos")).cards, number);
  return { folder, title, date, length, upright, poster, strip };
}

/** @param {Entry} entry */
async function loadLine({ kind, line }) {
  const { catalogue, moments } = await load("index");
  const { pieces } = [catalogue, ...moments].find(({ name }) => name === kind);
  return loadRow(kind, unpack(pieces), line);
}

const pictureOf = (video, image, className, alt = "") =>
  element("img", className, { loading: "lazy", alt, src: `${video.folder}/${image}` });

/** A theme may leave out any part. */
function makeCard(video, terms) {
  const card = document.importNode(blankCard, true);
  const part = (name) => find(`.${name}`, card);
  card.classList.toggle("upright", video.upright);
  part("card-link")?.setAttribute("href", `${video.folder}/index.html`);
  part("poster")?.setAttribute("src", `${video.folder}/${video.poster}`);
  part("title")?.append(...marked(video.title, terms));
  part("date")?.append(video.date);
  part("length")?.append(video.length);
  part("strip")?.append(...video.strip.map(([image, start, label]) =>
    wrap("a", "", [pictureOf(video, image, "", label)], { href: `${video.folder}/index.html#t=${start}` })));
  return card;
}

/** What a card gains as a result: the best of the catalogue's cells, and links to its subjects. */
async function catalogueHits(number, cells, terms) {
  const { values, videos } = (await load("videos")).facets.find(({ name }) => name === "subject");
  const subjects = videos[number].slice(0, MOST_SUBJECTS).map((place) => values[place]);
  const links = subjects.map((subject) =>
    wrap("a", "", marked(subject, terms), { href: `?${new URLSearchParams({ subject })}`, dir: "auto" }));
  const cell = bestText(cells, terms);
  const isQuoted = cell && !(subjects.length && hasPhrase(subjects.join(" "), terms));
  return wrap("div", "hits", [
    isQuoted ? wrap("p", "", [quotation(cell, terms, true)]) : "",
    links.length ? wrap("p", "subjects", links) : "",
  ]);
}

/** A moment as `Moment` in collection_moments.py describes it. */
function makeMoment(video, kind, [text, start, end, image, track], terms) {
  const language = track ? `&lang=${encodeURIComponent(track)}` : "";
  const when = [wrap("span", "kind", [say(kind)]), " ", wrap("span", "time", [clock(start)])];
  const source = [video.title, video.date].filter(Boolean).join(" · ");
  const link = wrap("a", "moment", [
    pictureOf(video, image, ""),
    wrap("span", "when", when),
    " ",
    quotation(text, terms),
    " ",
    wrap("span", "source muted", marked(source, terms), { dir: "auto" }),
  ], { href: `${video.folder}/index.html#${timeFragment(start, end)}${language}` });
  return wrap("li", "found", [link]);
}

/**
 * An entry's element, and the text by which it was found.
 * @param {Entry} entry
 */
async function makeItem(entry, terms) {
  const [video, line] = await Promise.all([loadCard(entry.video), terms.length && loadLine(entry)]);
  if (entry.kind !== "catalogue") return { item: makeMoment(video, entry.kind, line, terms), text: line[0] };
  const item = makeCard(video, terms);
  if (line) item.append(await catalogueHits(entry.video, line, terms));
  return { item, text: [video.title, ...line || []].join(" ") };
}

/**
 * The elements for these entries. The index does not know the order of a line's words, so only
 * now can whole phrases go before their equals.
 * @param {Entry[]} entries
 * @param {import("./listing.js").Listing} listing
 */
export async function makeItems(entries, { terms, compare }) {
  const made = await Promise.all(entries.map(async (entry) => {
    const { item, text } = await makeItem(entry, terms);
    return { entry, item, phrase: Number(hasPhrase(text, terms)) };
  }));
  return made.sort((a, b) => compare(a.entry, b.entry) || b.phrase - a.phrase).map(({ item }) => item);
}
