import { findAll, onClick } from "./common.js";

/**
 * Paper needs every picture, and not only those that have been near the screen.
 * @param {import("./grid.js").Grid} grid
 */
export function preparePrinting(grid) {
  function loadAll() {
    grid.fillAll();
    const images = findAll("img", grid.element);
    for (const image of images) image.loading = "eager";
    return images;
  }

  addEventListener("beforeprint", loadAll);
  onClick("#print", async () => {
    await Promise.allSettled(loadAll().map((image) => image.decode()));
    print();
  });
}
