// Making the list's items: a card for a video, and a row for a moment.

import { element, find, timeFragment } from "../video/common.js";
import { load, loadRow } from "../search/data.js";
import { bestText, hasPhrase, marked, quotation, wrap } from "../search/hits.js";
import { isSearch } from "../search/listing.js";
import { loadLine, makeMoment, phrasesFirst } from "../search/moments.js";

/** @typedef {import("../search/listing.js").Entry} Entry */

const MOST_SUBJECTS = 6;

// Cards are copies of card.html's blank, so that a theme changes them in one place.
const blankCard = find("#card").content.firstElementChild;

/** A video as `Card` in collection_cards.py describes it. */
async function loadCard(number) {
  const [folder, title, date, , length, , upright, poster, strip] =
    await loadRow("cards", (await load("videos")).cards, number);
  return { folder, title, date, length, upright, poster, strip };
}

const pictureOf = (video, image, alt) =>
  element("img", "", { loading: "lazy", alt, src: `${video.folder}/${image}` });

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
    wrap("a", "", [pictureOf(video, image, label)], { href: `${video.folder}/index.html#t=${start}` })));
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

/** @param {Entry} entry */
function momentOf(video, entry, line, listing) {
  const [, start, end, image, track] = line;
  const language = track ? `&lang=${encodeURIComponent(track)}` : "";
  const source = [video.title, video.date].filter(Boolean).join(" · ");
  return makeMoment(entry, line, listing, {
    href: `${video.folder}/index.html#${timeFragment(start, end)}${language}`,
    src: `${video.folder}/${image}`,
    source: wrap("span", "source muted", marked(source, listing.terms), { dir: "auto" }),
  });
}

/**
 * An entry's element, and the text by which it was found.
 * @param {Entry} entry
 */
async function makeItem(entry, listing) {
  const { terms, question } = listing;
  const [video, line] = await Promise.all([loadCard(entry.video), isSearch(question) && loadLine(entry)]);
  if (entry.kind !== "catalogue") return { entry, item: await momentOf(video, entry, line, listing), text: line[0] };
  const item = makeCard(video, terms);
  if (line) item.append(await catalogueHits(entry.video, line, terms));
  return { entry, item, text: [video.title, ...line || []].join(" ") };
}

/**
 * @param {Entry[]} entries
 * @param {import("../search/listing.js").Listing} listing
 */
export async function makeItems(entries, listing) {
  return phrasesFirst(await Promise.all(entries.map((entry) => makeItem(entry, listing))), listing.terms);
}
