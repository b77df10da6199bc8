import { linkedPart, readAddress } from "./address.js";
import { addTrack, createCaptions } from "./captions.js";
import {
  currentMarker, find, findAll, isModified, onClick, placeAt, timeFragment,
} from "./common.js";
import { startPlayback } from "./playback.js";

/**
 * embed.html: the player over a strip of pictures. It reads its address but never writes it,
 * since a frame shares the history of the page around it.
 */
function startEmbed() {
  const { store, player } = startPlayback();
  const { film } = store.state;
  const cues = JSON.parse(find("#cues").textContent);
  findAll("track").forEach((track, number) => {
    track.remove();
    addTrack(track.srclang, track.dataset.kind, cues[number], film.words);
  });
  createCaptions(store);
  const strip = find("#strip");
  const parts = findAll("a", strip).map((link) => ({ ...linkedPart(link, film), link }));
  const markCurrent = currentMarker();
  const placeNow = () => placeAt(parts, store.state.moment);

  function playPart(place) {
    if (parts[place]) player.play(parts[place]);
  }

  function visit() {
    const { part, language, captions } = readAddress(film);
    store.update({ language, captions });
    if (!part) return;
    player.play(part, { paused: true });
    // Not scrollIntoView, which would also scroll the page around the frame.
    const { offsetLeft, offsetTop } = parts[placeNow()].link;
    strip.scrollTo(offsetLeft - strip.clientWidth / 2, offsetTop - strip.clientHeight / 2);
  }

  store.watch(["moment"], ({ moment }) => {
    if (moment === undefined) return;
    markCurrent(parts[placeNow()].link);
    find("h1 a").hash = timeFragment(Math.floor(moment));
  });
  onClick("#strip", (event) => {
    const place = parts.findIndex(({ link }) => link.contains(event.target));
    if (place < 0 || isModified(event)) return;
    event.preventDefault();
    playPart(place);
  });
  onClick("#previous", () => playPart(store.state.part ? placeNow() - 1 : 0));
  onClick("#next", () => playPart(store.state.part ? placeNow() + 1 : 0));
  onClick("h1 a", player.pause);
  addEventListener("hashchange", visit);
  visit();
}

addEventListener("DOMContentLoaded", startEmbed);
