import { clock, element, fill, find, timeFragment } from "./common.js";

export function pictureOf(index, data) {
  return data.unusualImages[index] ?? `thumbs/${data.times[index].toFixed(3)}.webp`;
}

/**
 * A function from a span to its tile, copied from `model`. Each keyframe keeps its tile from
 * level to level, so that its picture does not blink.
 */
export function createTiles(model, data) {
  const tiles = [];

  function create(index) {
    const tile = model.cloneNode(true);
    find("img", tile).src = pictureOf(index, data);
    find("time", tile).textContent = clock(data.times[index]);
    find(".caption", tile).textContent = data.captions[index] ?? "";
    return tile;
  }

  function button(className, text, label) {
    const made = element("button", className, { title: label, ariaLabel: label });
    made.append(element("span", "", { textContent: text }));
    return made;
  }

  return (span) => {
    const tile = (tiles[span.index] ??= create(span.index));
    if (["first", "last", "openedFrom"].every((key) => tile.span?.[key] === span[key])) return tile;
    const link = find("a", tile);
    const count = span.last - span.first + 1;
    tile.span = span;
    tile.classList.toggle("group", count > 1);
    tile.classList.toggle("opened", Boolean(span.openedFrom));
    link.href = `${data.video}#${timeFragment(span.start && span.start + data.margin, span.end)}`;
    link.title = fill(data.words.plays, { start: clock(span.start), end: clock(span.end) });
    while (link.nextSibling) link.nextSibling.remove();
    if (count > 1) tile.append(button("open", count, fill(data.words.open_group, { count })));
    if (span.openedFrom?.first === span.first) {
      tile.append(button("close", "×", data.words.close_group));
    }
    return tile;
  };
}
