// The search on a video's own page. Its question is in the address's query, as in the collection.

import { linkedPart } from "../video/address.js";
import { element, find, isModified, onClick, placeOf } from "../video/common.js";
import { load, say, settings } from "./data.js";
import { wrap } from "./hits.js";
import { isSearch, listingFor, momentsInWords } from "./listing.js";
import { loadLine, makeMoment, phrasesFirst } from "./moments.js";
import { likeLink, onAsking } from "./pictures.js";
import "./recognised.js";

const TYPING_PAUSE_MS = 200;
const RESULTS_AT_ONCE = 12;
/** What the page was opened with, read before its own script changes that. */
const arrival = { entry: history.state, hash: location.hash };
const FIELDS = ["q", "like", "further"];

/** @returns {Record<string, string>} */
const questionOf = (fields) =>
  ({ ...Object.fromEntries(FIELDS.map((name) => [name, fields[name]?.trim() ?? ""])), in: "" });
const readQuestion = () => questionOf(Object.fromEntries(new URLSearchParams(location.search)));

/** The entry keeps its state, which holds the playhead and the place on the page. */
function writeQuestion(question, asStep) {
  const address = new URL(location.href);
  for (const name of FIELDS) {
    if (question[name]) address.searchParams.set(name, question[name]);
    else address.searchParams.delete(name);
  }
  try {
    history[asStep ? "pushState" : "replaceState"](history.state, "", address);
  } catch {
    // Safari refuses many changes of address. The search works without.
  }
}

/** @param {import("../video/film.js").Film} film */
async function itemsOf(entries, listing, film, addressOf) {
  return phrasesFirst(await Promise.all(entries.map(async (entry) => {
    const line = await loadLine(entry);
    const [text, start, end, image, track] = line;
    const item = await makeMoment(entry, line, listing, { href: film.linkTo({ start, end }), src: addressOf(image) });
    if (track) item.dataset.track = track;
    return { entry, item, text };
  })), listing.terms);
}

/** Gives a function that shows the answer to a question, or more of the answer that is shown. */
function createAnswers(section, film) {
  const [results, list, status, notes, more] =
    ["#results", ".results", "[role=status]", ".search-notes", "#more-found"].map((part) => find(part, section));
  let asked, shown;

  async function show(question, first = 0) {
    const asking = asked = {};
    results.setAttribute("aria-busy", "true");
    more.hidden ||= !first;
    let items = [], said = [], count = "", listing;
    try {
      if (isSearch(question)) {
        const images = await load("images");
        const addressOf = (image) => film.pictureOf(Math.max(images.indexOf(image), 0));
        listing = first ? shown : await listingFor(question);
        items = await itemsOf(listing.slice(first, first + RESULTS_AT_ONCE), listing, film, addressOf);
        said = listing.notes(addressOf);
        count = momentsInWords(listing).filter(Boolean).join(" · ") || say("none_found");
      }
    } catch (error) {
      console.error(error);
      [listing, count] = [first ? shown : undefined, say("search_failed")];
    }
    if (asking !== asked) return;
    shown = listing;
    if (first) list.append(...items);
    else list.replaceChildren(...items);
    if (first) items[0]?.querySelector("a").focus({ preventScroll: true });
    list.classList.toggle("gallery", !listing?.momentCount);
    notes.replaceChildren(...said.map((note) => wrap("p", "", [note])));
    status.textContent = count;
    more.hidden = !(list.children.length < listing?.length);
    results.setAttribute("aria-busy", "false");
  }

  more.addEventListener("click", () => show(shown.question, list.children.length));
  return show;
}

/** "More like this" on the video, for the picture that it rests on. */
function offerLikeOnScreen(store) {
  const holder = find(".screen")?.appendChild(element("div", "on-screen"));
  const linkFor = async (picture, film) => likeLink(0, (await load("images"))[picture], film.times[picture], {});
  let wanted;
  store.watch(["moment", "playing"], async ({ moment, playing, film }) => {
    const picture = playing || moment === undefined || film.gapAt(moment)
      ? undefined
      : placeOf(film.starts, (start) => start, moment);
    if (picture === wanted) return;
    wanted = picture;
    const link = picture === undefined ? "" : await linkFor(picture, film).catch(() => "");
    if (picture === wanted) holder?.replaceChildren(link);
  });
}

/** @param {ReturnType<typeof import("../video/page.js").startPage>} page */
function startSearch({ store, player, pictures, step }) {
  const { film } = store.state;
  const section = find("#search");
  const [form, status] = [find("form", section), find("[role=status]", section)];
  const show = createAnswers(section, film);
  let typingTimer, question;

  function follow(next) {
    clearTimeout(typingTimer);
    question = next;
    if (form.q.value.trim() !== question.q) form.q.value = question.q;
    return show(question);
  }

  function ask(fields, asStep = false) {
    const next = questionOf(fields);
    writeQuestion(next, asStep);
    return follow(next);
  }

  form.q.addEventListener("input", () => {
    find("#results").setAttribute("aria-busy", "true");
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => form.requestSubmit(), TYPING_PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    ask({ q: form.q.value });
  });
  onAsking(async (fields) => {
    // An empty step writes down the place that Back returns to.
    step(() => {});
    status.focus({ preventScroll: true });
    await ask(fields, true);
    section.scrollIntoView();
  });
  onClick(".content", (event) => {
    const link = event.target.closest("a.moment");
    if (!link || isModified(event)) return;
    event.preventDefault();
    const language = link.parentNode.dataset.track ?? store.state.language;
    step(() => {
      store.update({ language });
      player.play(linkedPart(link, film));
    });
  });
  onClick('.actions [href="#search"]', () => setTimeout(() => form.q.focus({ preventScroll: true })));
  // The page returns to its place before the results arrive, when it may be too short.
  addEventListener("popstate", async ({ state: entry }) => {
    const next = readQuestion();
    if (FIELDS.every((name) => next[name] === question[name])) return;
    await follow(next);
    if (entry?.place) pictures.returnTo(entry.place);
  });
  if (settings.pictures) offerLikeOnScreen(store);
  follow(readQuestion()).then(() => {
    if (!isSearch(question)) return;
    if (arrival.entry?.place) pictures.returnTo(arrival.entry.place);
    else if (!arrival.hash) section.scrollIntoView();
  });
}

addEventListener("pagestart", (event) => startSearch(/** @type {CustomEvent} */ (event).detail));
