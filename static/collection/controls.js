// Drawing the search form, the filters and the line that counts what was found.

import { element, find, findAll } from "../video/common.js";
import { say, sayCount, settings } from "../search/data.js";
import { wrap } from "../search/hits.js";
import { isSearch, momentsInWords } from "../search/listing.js";
import { FILTERS } from "./state.js";

export const finder = find("#finder");
export const statusLine = find("#status");
export const filterMenus = findAll("#filters select");
export const showAllButton = element("button", "", { id: "show-all", textContent: say("show_all") });

// A theme's page may have no filters, though a video's subjects still link to them.
if (find("#filters")) find("#filters").append(showAllButton);
else find("#cards").before(showAllButton);

const notes = element("div", "search-notes muted");
find("#cards").before(notes);

const isFiltered = (question) => FILTERS.some((name) => question[name]);

function valueInWords(filter, value) {
  if (filter === "decade" && /^\d+$/.test(value)) return say("decade_of", { year: value });
  const isOurs = filter === "decade" || filter === "in";
  return isOurs && Object.hasOwn(settings.words, value) ? say(value) : value;
}

/** A menu offers only what would leave something, and what is chosen. */
function drawMenu(menu, { name, values, counts, chosen }, asked) {
  const option = (value, count) => new Option(`${valueInWords(name, value)} (${count})`, value);
  const options = values.flatMap((value, place) =>
    (counts[place] || place === chosen ? [option(value, counts[place])] : []));
  if (chosen < 0) options.push(option(asked, 0));
  menu.replaceChildren(new Option(say(asked ? "any" : name), ""), ...options);
  menu.value = values[chosen] ?? asked;
  menu.classList.toggle("chosen", Boolean(asked));
}

/** @param {import("./state.js").Question} question */
export function drawQuestion(question) {
  if (finder.q.value.trim() !== question.q) finder.q.value = question.q;
  finder.sort.value = question.sort;
  finder.sort.options[0].text = say(isSearch(question) ? "best_match" : "by_title");
  showAllButton.hidden = !isSearch(question) && !isFiltered(question);
  for (const menu of filterMenus) menu.hidden = menu.name === "in" && !question.q;
}

/** @param {import("../search/listing.js").Listing} listing */
export function drawCounts(listing) {
  const { filters, videoCount, question } = listing;
  notes.replaceChildren(...listing.notes().map((note) => wrap("p", "", [note])));
  for (const menu of filterMenus) {
    drawMenu(menu, filters.find(({ name }) => name === menu.name), question[menu.name]);
  }
  const counts = isSearch(question) || isFiltered(question)
    ? [sayCount(videoCount, "one_found", "found"), ...momentsInWords(listing)]
    : [sayCount(videoCount, "one_video", "videos")];
  const none = say(isFiltered(question) ? "none_filtered" : "none_found");
  statusLine.textContent = counts.filter(Boolean).join(" · ") || none;
}

export function clearCounts() {
  notes.replaceChildren();
  statusLine.textContent = "";
}
