/**
 * @typedef {object} State All that the page and its address are drawn from.
 * @property {import("./film.js").Film} film
 * @property {number} level
 * @property {boolean} fitted Whether the level follows the size of the screen.
 * @property {boolean} [sliding] Whether the slider is being dragged.
 * @property {string[]} opened The groups that are open, by name.
 * @property {import("./film.js").Part} [part] What was last asked for, or is left of it.
 * @property {number} [moment] The playhead, once anything has been asked for.
 * @property {boolean} playing
 * @property {boolean} atEnd Whether the video rests on the last frame of what it played.
 * @property {boolean} inSummary Whether the part is one of "Play summary".
 * @property {boolean} unfolded Whether a narrow screen shows the video, or only its timeline.
 * @property {string} [language] Of the transcript and the captions, once the visitor has chosen.
 * @property {boolean} captions
 * @property {{start?: number, end?: number}} marks The passage to cite.
 * @typedef {ReturnType<typeof createStore>} Store
 */

/**
 * The page's one state. Controls update it, and each part of the page watches what it draws.
 * @param {import("./film.js").Film} film
 */
export function createStore(film) {
  /** @type {State} */
  const state = {
    film,
    level: film.defaultLevel,
    fitted: false,
    opened: [],
    playing: false,
    atEnd: false,
    inSummary: false,
    unfolded: false,
    captions: true,
    marks: {},
  };
  const watchers = [];

  return {
    /** @type {Readonly<State>} */
    state,
    /** @param {Partial<State>} changes */
    update(changes) {
      const changed = Object.keys(changes).filter((key) => changes[key] !== state[key]);
      Object.assign(state, changes);
      for (const { keys, draw } of watchers) {
        if (keys.some((key) => changed.includes(key))) draw(state);
      }
    },
    /**
     * Draw now, and whenever one of these keys changes.
     * @param {(keyof State)[]} keys
     * @param {(state: Readonly<State>) => void} draw
     */
    watch(keys, draw) {
      watchers.push({ keys, draw });
      draw(state);
    },
  };
}
