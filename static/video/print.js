import { findAll, onClick } from "./common.js";

/** Browsers print without waiting for pictures, unless a request holds up the whole page. */
function waitFor(images) {
  try {
    for (const { src } of images.filter((image) => !image.complete)) {
      const request = new XMLHttpRequest();
      request.open("GET", src, false);
      request.send();
    }
  } catch {
    // The pictures are on a disk, or out of reach.
  }
}

/**
 * Paper needs every picture, and not only those that have been near the screen.
 * @param {import("./grid.js").Grid} grid
 */
export function preparePrinting(grid) {
  const images = () => findAll("img", grid.element);
  addEventListener("beforeprint", () => {
    grid.fillAll();
    for (const image of images()) image.loading = "eager";
  });
  // A listener of its own, so that all the pictures are on their way before it waits for any.
  addEventListener("beforeprint", () => waitFor(images()));
  onClick("#print", () => print());
}
