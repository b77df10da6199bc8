// The collection's page. Controls change the state, and the page and its address are drawn from it.

import { element, find } from "../video/common.js";
import { makeItems } from "./cards.js";
import { clearCounts, drawCounts, drawQuestion, filterMenus, finder, showAllButton, statusLine } from "./controls.js";
import { say } from "../search/data.js";
import { wrap } from "../search/hits.js";
import { isSearch, listingFor } from "../search/listing.js";
import { placeIn, returnTo } from "./place.js";
import { keepState, queryOf, readState, tidyQuestion, writeAddress } from "./state.js";

const TYPING_PAUSE_MS = 200;
const SLOW_MS = 300;
const RESULTS_AT_ONCE = 20;

const list = find("#cards");
const results = find("#results") ?? list;
const moreButton = find("#more");
const retryButton = element("button", "", { textContent: say("try_again") });
const failure = wrap("div", "failure", [wrap("p", "", [say("failed")]), retryButton]);
const cardsAtOnce = list.children.length;

/** @type {import("./state.js").State} */
let state;
/** What the list holds, which lags behind the state. The page comes with its first cards. */
let drawn = { query: "", batches: 1, listing: undefined };
let typingTimer;

/** The items that the list lacks. Each batch is made alone, so that its order is always the same. */
async function itemsAfter(batchesKept, listing, { question, batches }) {
  const size = isSearch(question) ? RESULTS_AT_ONCE : cardsAtOnce;
  const made = [];
  for (let batch = batchesKept; batch < batches; batch++) {
    made.push(makeItems(listing.slice(batch * size, (batch + 1) * size), listing));
  }
  return (await Promise.all(made)).flat();
}

async function draw() {
  const wanted = state;
  const { question, batches } = wanted;
  const query = queryOf(question);
  const kept = drawn.query === query && drawn.batches <= batches ? drawn : undefined;
  const slow = setTimeout(() => wanted === state && (statusLine.textContent = say("loading")), SLOW_MS);
  results.setAttribute("aria-busy", "true");
  // Until these arrive, more would be added to a list that answers another question.
  if (!kept) moreButton.hidden = true;
  if (kept?.batches === batches) takePlace();
  try {
    const listing = kept?.listing ?? await listingFor(question);
    if (wanted !== state) return;
    const items = await itemsAfter(kept?.batches ?? 0, listing, wanted);
    if (wanted !== state) return;
    const askedForMore = [moreButton, retryButton].includes(document.activeElement);
    if (!kept) list.replaceChildren();
    list.append(...items);
    list.classList.toggle("results", isSearch(question));
    list.classList.toggle("gallery", listing.pictureCount === listing.length);
    list.classList.remove("awaited");
    drawn = { query, batches, listing };
    drawCounts(listing);
    moreButton.hidden = list.children.length >= listing.length;
    failure.remove();
    if (askedForMore) items[0]?.querySelector("a")?.focus({ preventScroll: true });
    takePlace();
  } catch (error) {
    if (wanted !== state) return;
    console.error(error);
    drawFailure(kept);
  } finally {
    clearTimeout(slow);
  }
  results.setAttribute("aria-busy", "false");
}

function takePlace() {
  if (state.place) returnTo(list, state.place);
  delete state.place;
}

function drawFailure(kept) {
  if (!kept) {
    list.replaceChildren();
    drawn = { query: undefined, batches: 0, listing: undefined };
  }
  if (kept?.listing) drawCounts(kept.listing);
  else clearCounts();
  if (!failure.isConnected) (moreButton.closest(".onward") ?? moreButton).after(failure);
}

/** @param {import("./state.js").State} next */
function setState(next, asStep = false) {
  clearTimeout(typingTimer);
  state = next;
  writeAddress(state.question, asStep);
  drawQuestion(state.question);
  draw();
}

/** A place that has not been reached yet is still the one to come back to. */
const keepPlace = () => keepState({ ...state, place: state.place ?? placeIn(list) });

export function ask(changes, asStep = false) {
  if (asStep) keepPlace();
  const further = finder.q.value.trim() === state.question.q ? state.question.further : "";
  const question = tidyQuestion({ ...state.question, q: finder.q.value, further, ...changes });
  setState({ question, batches: queryOf(question) === drawn.query ? drawn.batches : 1 }, asStep);
}

finder.q.addEventListener("input", () => {
  results.setAttribute("aria-busy", "true");
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => ask({}), TYPING_PAUSE_MS);
});
finder.addEventListener("submit", (event) => {
  event.preventDefault();
  ask({});
});
for (const menu of [finder.sort, ...filterMenus]) {
  menu.addEventListener("change", () => ask({ [menu.name]: menu.value }, menu !== finder.sort));
}
showAllButton.addEventListener("click", () => {
  // The button is about to go. The search box would raise a phone's keyboard.
  statusLine.focus({ preventScroll: true });
  ask(tidyQuestion({ sort: state.question.sort }), true);
});
moreButton.addEventListener("click", () => setState({ ...state, batches: drawn.batches + 1 }));
retryButton.addEventListener("click", () => setState({ ...state }));
failure.setAttribute("role", "alert");
statusLine.tabIndex = -1;

history.scrollRestoration = "manual";
// A phone may discard a hidden page without another event.
document.addEventListener("visibilitychange", keepPlace);
addEventListener("pagehide", keepPlace);
addEventListener("pageshow", ({ persisted }) => persisted && setState(readState()));
addEventListener("popstate", () => {
  // A link to a section of the page leaves the question as it is.
  if (location.search.slice(1) === queryOf(state.question)) return;
  keepPlace();
  setState(readState());
});

const opening = readState();
// On a slow line the visitor may have begun to type before this script arrived.
if (!opening.place && finder.q.value.trim()) opening.question.q = finder.q.value.trim();
list.classList.toggle("awaited", queryOf(opening.question) !== "");
setState(opening);
