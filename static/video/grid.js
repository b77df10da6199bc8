import { element, find, placeAt, placeOf, topOf } from "./common.js";
import { createTiles } from "./tiles.js";

const ROWS_IN_A_BLOCK = 2;
const FEW = 400; // Pictures. Emptying more than these would slow the slider's next step.

/** How much of the screen the player and the slider cover when stuck. The style sheet is told. */
function measureCover() {
  const covered = { above: 4, below: 4 };
  for (const bar of [find("#player"), find("#levels")]) {
    const { position, top } = getComputedStyle(bar);
    if (position === "sticky") covered[top === "auto" ? "below" : "above"] += bar.offsetHeight;
  }
  document.documentElement.style.setProperty("--covered", `${covered.above}px ${covered.below}px`);
  return covered;
}

/**
 * The pictures, in blocks of rows. A long level's blocks are filled as they come near the screen,
 * so it costs no more than a short one. Only pictures near the screen are displayed, as browsers
 * would otherwise load several screens ahead.
 */
export function createGrid(data) {
  const grid = find("#grid");
  const tileFor = createTiles(find(".tile", grid), data);
  let spans = [];
  const blocks = [];
  const filled = new Set();
  let layout, covered, timer;
  let current, now; // The playing tile and time.
  let kept, lastSeen; // The place in view, for the next level and the next layout.

  /** The style sheet decides the layout: ask it, with one tile. */
  function measure() {
    covered = measureCover();
    const probe = element("div", "tiles");
    const tile = probe.appendChild(element("div", "tile"));
    tile.append(element("a", ""));
    tile.firstChild.append(element("time", "", { textContent: "0" }));
    grid.append(probe);
    const columns = getComputedStyle(probe).gridTemplateColumns.split(" ").length;
    const rowHeight = probe.getBoundingClientRect().height;
    layout = { columns, rowHeight, blockSize: columns * ROWS_IN_A_BLOCK };
    probe.remove();
    grid.style.setProperty("--block-height", `${ROWS_IN_A_BLOCK * rowHeight}px`);
  }

  function fillBlock(number) {
    const block = blocks[number];
    if (!filled.has(block)) {
      const own = spans.slice(number * layout.blockSize, (number + 1) * layout.blockSize);
      block.append(...own.map(tileFor));
      block.className = "tiles asleep";
      filled.add(block);
    }
    return block;
  }

  const fillAll = () => blocks.forEach((_, number) => fillBlock(number));

  function wakeBlock(number) {
    fillBlock(number).classList.remove("asleep");
    return [...blocks[number].children];
  }

  function tileAt(place) {
    return wakeBlock(Math.floor(place / layout.blockSize))[place % layout.blockSize];
  }

  /** The tiles of the blocks that reach between two heights on the screen. */
  function tilesBetween(top, bottom) {
    const [first, last] = [top, bottom].map((height) => placeOf(blocks, topOf, height));
    return blocks.slice(first, last + 1).flatMap((_, more) => wakeBlock(first + more));
  }

  function displayNear() {
    const ahead = scrollY && !kept ? layout.rowHeight : 0; // Only while scrolling.
    const tiles = tilesBetween(-ahead, innerHeight + ahead);
    const near = tiles.filter((tile) => topOf(tile) < innerHeight + ahead);
    for (const tile of near) tile.classList.add("near");
  }

  /** Show `newSpans`, with the tile for `anchor.time` at the height `anchor.top` if given. */
  function show(newSpans, anchor) {
    spans = newSpans;
    for (const block of filled) {
      block.replaceChildren();
      block.className = "";
    }
    filled.clear();
    const length = Math.ceil(spans.length / layout.blockSize);
    for (const block of blocks.splice(length)) block.remove();
    while (blocks.length < length) blocks.push(grid.appendChild(element("div", "")));
    kept = undefined;
    if (anchor) {
      // Fill the screen around the anchor before measuring, so that one layout serves for all.
      const place = placeAt(spans, anchor.time);
      const blockAt = (height) => Math.floor(place / layout.blockSize +
        (height - anchor.top) / layout.rowHeight / ROWS_IN_A_BLOCK);
      const last = Math.min(blockAt(innerHeight), length - 1);
      for (let number = Math.max(blockAt(0), 0); number <= last; number++) wakeBlock(number);
      const tile = tileAt(place);
      scrollBy(0, topOf(tile) - anchor.top);
      kept = { anchor, tile, top: topOf(tile) };
    }
    displayNear();
    clearTimeout(timer);
    if (data.starts.length <= FEW) fillAll();
    else if (spans.length <= FEW) timer = setTimeout(fillAll, 400);
  }

  const freeArea = () => ({ top: covered.above, bottom: innerHeight - covered.below });

  function tilesInView() {
    const { top, bottom } = freeArea();
    const half = layout.rowHeight / 2;
    const inView = (tile) => topOf(tile) > top - half && topOf(tile) < bottom - half;
    return tilesBetween(top, bottom).filter(inView);
  }

  /** What the visitor is looking at: the playing picture if it is in view, or else the top one. */
  function lookingAt() {
    // Choosing afresh at each step of the slider would drift.
    if (kept && Math.abs(topOf(kept.tile) - kept.top) < 10) return kept.anchor;
    kept = undefined;
    const { top, bottom } = freeArea();
    const seen = tilesInView();
    const tile = seen.includes(current) ? current : seen[0];
    if (!tile || (tile !== current && topOf(grid) >= top)) return undefined;
    return {
      time: tile === current ? now : data.times[tile.span.index],
      top: Math.max(Math.min(topOf(tile), bottom - layout.rowHeight), top),
    };
  }

  /** Show the most pictures that fit on the screen together, by calling `showCount`. */
  function fit(total, showCount) {
    const { top, bottom } = freeArea();
    const rows = Math.max(Math.floor((bottom - top) / layout.rowHeight), 1);
    let count = Math.min(rows * layout.columns, total);
    // Captions make some rows taller.
    do {
      showCount(count);
      blocks.forEach((_, number) => wakeBlock(number));
    } while (grid.offsetHeight > bottom - top && --count >= layout.columns);
    const box = grid.getBoundingClientRect();
    if (box.top < top || box.bottom > bottom) scrollBy(0, box.top - top);
  }

  function highlight(place, time) {
    now = time;
    const tile = tileAt(place);
    if (tile === current) return;
    if (current) find("a", current).ariaCurrent = null;
    current = tile;
    find("a", current).ariaCurrent = "true";
  }

  function reveal(place) {
    kept = undefined;
    const { top, bottom } = freeArea();
    const box = tileAt(place).getBoundingClientRect();
    if (box.top >= top && box.bottom <= bottom) return;
    scrollBy(0, (box.top + box.bottom - top - bottom) / 2);
  }

  grid.replaceChildren();
  measure();
  grid.addEventListener("click", () => {
    kept = undefined;
    lastSeen = lookingAt();
  });
  addEventListener("scroll", () => {
    lastSeen = lookingAt();
    displayNear();
  });
  addEventListener("resize", () => {
    const { columns } = layout;
    measure();
    if (layout.columns === columns) displayNear();
    else show(spans, lastSeen && { time: lastSeen.time, top: covered.above });
  });
  addEventListener("beforeprint", fillAll);

  const seesCurrent = () => tilesInView().includes(current);
  return { show, lookingAt, fit, highlight, reveal, tileAt, seesCurrent };
}
