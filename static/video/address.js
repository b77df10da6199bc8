import { find, readFragment, timeFragment } from "./common.js";

/** The page's own address, `#t=START,END&level=N`. `onVisit` gets the valid parts of a new one. */
export function createAddress(data, total, { onVisit }) {
  const fragment = ({ span, level }) =>
    `#${span ? `${timeFragment(span.start, span.end)}&` : ""}level=${level}`;

  function visit() {
    let { span, level } = readFragment(location.hash);
    if (span?.start >= data.duration) span = undefined;
    if (level >= total) level = undefined;
    if (span || level !== undefined || !location.hash) onVisit({ span, level });
  }

  addEventListener("hashchange", visit);
  // These links would otherwise replace the fragment, and with it the visitor's place.
  find(".actions nav").addEventListener("click", (event) => {
    const section = event.target.hash && find(event.target.hash);
    if (!section) return;
    event.preventDefault();
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  });

  return {
    visit,
    /** A `step` is one that Back undoes. */
    remember(state, { step = false } = {}) {
      const hash = fragment(state);
      if (hash !== location.hash) history[step ? "pushState" : "replaceState"](null, "", hash);
    },
    async copy(state) {
      const button = find("#copy-link");
      const link = new URL(fragment(state), location.href).href;
      try {
        await navigator.clipboard.writeText(link);
        button.textContent = data.words.copied;
        setTimeout(() => (button.textContent = data.words.copy_link), 2000);
      } catch {
        prompt(data.words.copy_link, link); // Plain HTTP has no clipboard.
      }
    },
  };
}
