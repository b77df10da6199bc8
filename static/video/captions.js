import { find } from "./common.js";

/** A language's name in the page's own language, or else `fallback`. */
export function languageName(tag, fallback) {
  try {
    const names = new Intl.DisplayNames(document.documentElement.lang, { type: "language" });
    return tag === "und" ? fallback : names.of(tag);
  } catch {
    return tag || fallback;
  }
}

/** The video's text tracks, each with a name for the address: "it", "it.2". */
export function namedTracks() {
  const tracks = [...find("video").textTracks];
  return tracks.map((track, place) => {
    const twins = tracks.slice(0, place).filter(({ language }) => language === track.language);
    return { track, name: (track.language || "und") + (twins.length ? `.${twins.length + 1}` : "") };
  });
}

/** The place among `tracks` of the language chosen, or else of the page's own, or else 0. */
export function chosenTrack(tracks, language) {
  const primary = (tag) => tag.split(/[-.]/)[0];
  const chosen = tracks.findIndex(({ name }) => name === language);
  const isOwn = ({ name }) => primary(name) === primary(document.documentElement.lang);
  return chosen < 0 ? Math.max(tracks.findIndex(isOwn), 0) : chosen;
}

/**
 * The captions follow the state, and so do the page's menu of them and the browser's.
 * @param {import("./store.js").Store} store
 */
export function createCaptions(store) {
  const tracks = namedTracks();
  const menu = find("#captions");
  if (!tracks.length) return;
  let showing;

  function choose(chosen) {
    store.update(chosen ? { language: chosen.name, captions: true } : { captions: false });
  }

  for (const { track } of tracks) {
    menu?.append(new Option(languageName(track.language, store.state.film.words.captions)));
  }
  store.watch(["language", "captions"], ({ language, captions }) => {
    showing = captions ? tracks[chosenTrack(tracks, language)] : undefined;
    for (const each of tracks) each.track.mode = each === showing ? "showing" : "disabled";
    if (menu) menu.selectedIndex = tracks.indexOf(showing) + 1;
  });
  menu?.addEventListener("change", () => choose(tracks[menu.selectedIndex - 1]));
  find("video").textTracks.addEventListener("change", () => {
    const shown = tracks.filter(({ track }) => track.mode === "showing");
    const chosen = shown.find((each) => each !== showing) ?? shown[0];
    if (chosen !== showing) choose(chosen);
  });
}
