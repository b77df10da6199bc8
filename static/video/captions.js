import { find } from "./common.js";

/** What to call a track in the page's own language: "Italian, for the deaf". */
function trackLabel(tag, kind, words) {
  let name = tag && tag !== "und" ? tag : undefined;
  try {
    name &&= new Intl.DisplayNames(document.documentElement.lang, { type: "language" }).of(tag);
  } catch {
    // The tag itself will do.
  }
  return [name ?? words.captions, kind].filter(Boolean).join(", ");
}

/**
 * Give the video a track of these cues, since browsers refuse a <track> file on file://.
 * @param {{start: number, end?: number, text: string}[]} cues
 */
export function addTrack(tag, kind, cues, words) {
  const track = find("video").addTextTrack("captions", trackLabel(tag, kind, words), tag);
  for (const { start, end = start, text } of cues) {
    track.addCue(new VTTCue(start, end, text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")));
  }
  return track;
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

  menu?.append(...tracks.map(({ track }) => new Option(track.label)));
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
