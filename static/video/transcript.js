import { element, fill, find, linkedSpan, placeAt } from "./common.js";

/** Search in the transcript, and the player's captions, which are made from its lines. */
export function createTranscript(data) {
  const section = find("#transcript");
  if (!section) return { follow() {} };
  const video = find("video");
  const [search, choice, status] = find(".finder", section).children;
  const fold = (text) => text.toUpperCase().normalize("NFD")
    .replace(/\p{M}/gu, "").replace(/\s/g, " ").replace(/’/g, "'");
  let chosen, current;

  // Browsers refuse a <track> file on file://, but take cues from a script.
  video.replaceChildren();
  const versions = [...section.querySelectorAll(".lines")].map((list) => {
    const name = languageName(list.lang);
    const track = video.addTextTrack("captions", name, list.lang);
    const lines = [...list.querySelectorAll("a")].map((link) => {
      const words = find("bdi", link);
      return { ...linkedSpan(link, data), link, words, text: words.textContent };
    });
    for (const { start, end = start, text } of lines) {
      track.addCue(new VTTCue(start, end, text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")));
    }
    track.mode = "disabled";
    choice.append(new Option(name));
    return { list, track, lines };
  });

  function languageName(tag) {
    try {
      return new Intl.DisplayNames(document.documentElement.lang, { type: "language" }).of(tag);
    } catch {
      return tag || data.words.captions;
    }
  }

  /** The text with the query marked, whatever its case, accents or line breaks; or null. */
  function marked(text, query) {
    const at = fold(text).indexOf(query);
    if (at < 0) return null;
    const letters = [...text];
    const origins = letters.flatMap((letter, place) => Array(fold(letter).length).fill(place));
    const [from, to] = [origins[at], origins[at + query.length] ?? letters.length];
    const slice = (...range) => letters.slice(...range).join("");
    return [slice(0, from), element("mark", "", { textContent: slice(from, to) }), slice(to)];
  }

  function filter() {
    const query = fold(search.value).trim().replace(/\s+/g, " ");
    let count = 0;
    for (const { link, words, text } of chosen.lines) {
      const parts = query ? marked(text, query) : [text];
      link.parentNode.hidden = !parts;
      if (!parts) continue;
      words.replaceChildren(...parts);
      count++;
    }
    status.textContent = query && fill(data.words.found, { count });
  }

  function choose() {
    const captionsOn = !chosen || versions.some(({ track }) => track.mode === "showing");
    chosen = versions[choice.selectedIndex];
    for (const version of versions) {
      version.list.hidden = version !== chosen;
      version.track.mode = version === chosen && captionsOn ? "showing" : "disabled";
    }
  }

  const primary = (tag) => tag.split("-")[0];
  const isOwn = ({ list }) => primary(list.lang) === primary(document.documentElement.lang);
  choice.selectedIndex = Math.max(versions.findIndex(isOwn), 0);
  choice.hidden = versions.length === 1;
  choose();
  choice.addEventListener("change", choose);
  choice.addEventListener("change", filter);
  search.addEventListener("input", filter);

  return {
    follow(time) {
      const line = chosen.lines[placeAt(chosen.lines, time)];
      const link = line?.start <= time && time < line.end ? line.link : undefined;
      if (link === current) return;
      if (current) current.ariaCurrent = null;
      current = link;
      if (current) current.ariaCurrent = "true";
    },
  };
}
