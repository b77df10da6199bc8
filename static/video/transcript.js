import { linkedPart } from "./address.js";
import { addTrack, chosenTrack, namedTracks } from "./captions.js";
import { currentMarker, element, fill, find, findAll, placeAt } from "./common.js";

const folded = (text) => text.toUpperCase().normalize("NFD")
  .replace(/\p{M}/gu, "").replace(/\s/g, " ").replace(/’/g, "'");

/** The text with the query marked, whatever its case, accents or line breaks; or null. */
function withMark(text, query) {
  const at = folded(text).indexOf(query);
  if (at < 0) return null;
  const letters = [...text];
  const origins = letters.flatMap((letter, place) => Array(folded(letter).length).fill(place));
  const [from, to] = [origins[at], origins[at + query.length] ?? letters.length];
  const slice = (...range) => letters.slice(...range).join("");
  return [slice(0, from), element("mark", "", { textContent: slice(from, to) }), slice(to)];
}

/**
 * The transcript and its search. The video's text tracks are made from its lines.
 * @param {import("./store.js").Store} store
 */
export function createTranscript(store) {
  const section = find("#transcript");
  if (!section) return;
  const { film } = store.state;
  const [search, menu, status] = find(".finder", section).children;
  const markCurrent = currentMarker();
  let chosen;

  find("video").replaceChildren();
  const versions = findAll(".lines", section).map((list) => {
    const lines = findAll("a", list).map((link) => {
      const words = find("bdi", link);
      return { ...linkedPart(link, film), link, words, text: words.textContent };
    });
    menu.append(new Option(addTrack(list.lang, list.dataset.kind, lines, film.words).label));
    return { list, lines };
  });
  const tracks = namedTracks();

  function filter() {
    const query = folded(search.value).trim().replace(/\s+/g, " ");
    let count = 0;
    for (const { link, words, text } of chosen.lines) {
      const parts = query ? withMark(text, query) : [text];
      link.parentNode.hidden = !parts;
      if (!parts) continue;
      if (query || words.firstElementChild) words.replaceChildren(...parts);
      count++;
    }
    status.textContent = query && fill(film.words.found, { count });
  }

  store.watch(["language"], ({ language }) => {
    menu.selectedIndex = chosenTrack(tracks, language);
    chosen = versions[menu.selectedIndex];
    for (const version of versions) version.list.hidden = version !== chosen;
    filter();
  });
  store.watch(["language", "moment"], ({ moment }) => {
    const line = chosen.lines[placeAt(chosen.lines, moment)];
    markCurrent(line?.start <= moment && moment < line.end ? line.link : undefined);
  });
  menu.hidden = versions.length === 1;
  menu.addEventListener("change", () => store.update({ language: tracks[menu.selectedIndex].name }));
  search.addEventListener("input", () => {
    // If the list shrank with its lines, the foot of the page would pull the search box away.
    section.style.minHeight = search.value && `${section.offsetHeight}px`;
    filter();
  });
}
