import { find } from "./common.js";
import { createControls } from "./controls.js";
import { readFilm } from "./film.js";
import { createPlayer } from "./player.js";
import { createStore } from "./store.js";
import { createTimeline } from "./timeline.js";

/** The state and the player, which the video's page and embed.html share. */
export function startPlayback() {
  const store = createStore(readFilm(JSON.parse(find("#data").textContent)));
  const [width, height] = store.state.film.thumbnailSize;
  find("main").style.setProperty("--shape", width / height);
  const player = createPlayer(store);
  createControls(store, player);
  createTimeline(store, player);
  return { store, player };
}
