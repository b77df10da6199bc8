import { fragmentOf, readAddress } from "./address.js";

// Safari throws after 100 changes of history in 30 s. These allow 85.
const WRITES_AT_ONCE = 25;
const MS_PER_WRITE = 500;
const PAUSE_MS = 150;

/**
 * Keep the browser's history in step with the state. The address holds what is worth sending to
 * someone. Its entry also holds the playhead and the place on the page, for reload and Back: in
 * the address, each second of playing would add a line to the visitor's list of pages seen.
 * @param {import("./store.js").Store} store
 * @param {import("./player.js").Player} player
 * @param {import("./pictures.js").Pictures} pictures
 */
export function followHistory(store, player, pictures) {
  const { state } = store;
  let spentUntil = 0;
  let outdated, timer, savedMoment;

  function write(asStep = false) {
    clearTimeout(timer);
    const now = performance.now();
    if (spentUntil > now + WRITES_AT_ONCE * MS_PER_WRITE) return writeIn(MS_PER_WRITE);
    spentUntil = Math.max(spentUntil, now) + MS_PER_WRITE;
    const hash = outdated ? fragmentOf(state) : location.hash;
    const { moment, fitted, unfolded } = state;
    const entry = { hash, moment, fitted, unfolded, place: pictures.place() };
    const method = asStep && hash !== location.hash ? "pushState" : "replaceState";
    history[method](entry, "", hash || location.href);
    outdated = false;
  }

  function writeIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(write, milliseconds);
  }

  function visit() {
    const { part, ...view } = readAddress(state.film);
    const entry = history.state?.hash === location.hash ? history.state : undefined;
    store.update({ ...view, fitted: entry?.fitted ?? false });
    if (!part) player.reset();
    else if (!entry) player.play(part, { paused: part.end !== undefined });
    else player.play(part, { paused: true, at: entry.moment });
    if (entry) {
      store.update({ unfolded: entry.unfolded });
      pictures.returnTo(entry.place);
    } else if (part) pictures.reveal(state.moment);
    outdated = false;
  }

  store.watch(["part", "level", "opened", "language", "captions", "marks", "sliding"], () => {
    outdated = true;
    // Writing would slow each step of a drag. Another action may update the state several times.
    queueMicrotask(() => (state.sliding ? writeIn(PAUSE_MS) : outdated && write()));
  });
  store.watch(["moment", "atEnd", "unfolded", "fitted"], ({ moment, playing, atEnd }) => {
    if (playing && !atEnd && Math.abs(moment - savedMoment) < 1) return;
    savedMoment = moment;
    writeIn(0);
  });
  history.scrollRestoration = "manual";
  addEventListener("scroll", () => writeIn(PAUSE_MS));
  addEventListener("popstate", () => {
    // A fragment such as #about names a section, and the browser goes there.
    if (!document.getElementById(location.hash.slice(1))) visit();
  });
  document.addEventListener("click", (event) => {
    const leaves = /** @type {Element} */ (event.target).closest("a") && !event.defaultPrevented;
    if (leaves) write();
  });
  visit();

  return {
    /** Do something that Back undoes. */
    step(action) {
      write();
      action();
      write(true);
    },
  };
}
