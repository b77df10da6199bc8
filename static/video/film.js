import { clock, placeAt, timeFragment } from "./common.js";
import { createLevels } from "./levels.js";

/**
 * @typedef {{start: number, end?: number}} Part What to play, in seconds. It may have no end.
 * @typedef {object} Gap A stretch that is not content: junk, or a withheld passage.
 * @property {number} start
 * @property {number} end
 * @property {string} reason The key of its name among the words.
 * @property {boolean} skipped Whether playing on jumps over it.
 * @property {string} image
 * @typedef {object} Data What site/page_data.py writes into the page.
 * @property {string} video
 * @property {number} duration
 * @property {number} contentLength
 * @property {number} frameLength
 * @property {number} margin How far inside a cut to seek, so as to get the frame after it.
 * @property {[number, number]} thumbnailSize
 * @property {number} defaultLevel
 * @property {number[]} times
 * @property {number[]} starts
 * @property {number[]} lastLevels
 * @property {number[]} partedUntil The last level that parts each keyframe from the one before.
 * @property {Record<number, [number, number]>} trimmed Spans that have a gap at either end.
 * @property {Record<number, string>} captions
 * @property {Record<number, string>} unusualImages
 * @property {Gap[]} gaps
 * @property {{start: number, end: number, title: string}[]} chapters
 * @property {Record<string, string>} words
 * @typedef {ReturnType<typeof readFilm>} Film
 */

export const rangeText = ({ start, end }) => `${clock(start)}–${clock(end)}`;

/**
 * All that is known of the video, and the questions that the page asks about it.
 * @param {Data} data
 */
export function readFilm(data) {
  const { starts, duration, trimmed, gaps, chapters } = data;

  function gapAt(time) {
    const gap = gaps[placeAt(gaps, time)];
    return gap?.start <= time && time < gap.end ? gap : undefined;
  }

  /** Where playing goes on from `time`, once it has jumped over all that it should. */
  function afterGaps(time) {
    const gap = gapAt(time);
    return gap?.skipped ? afterGaps(gap.end) : time;
  }

  return {
    ...data,
    ...createLevels(data),
    gapAt,
    afterGaps,
    chapterAt: (time) => chapters[placeAt(chapters, time)],
    pictureOf: (index) =>
      data.unusualImages[index] ?? `thumbs/${data.times[index].toFixed(3)}.webp`,
    /** What the picture of a run of keyframes plays. */
    partOf: ({ first, last }) => ({
      start: trimmed[first]?.[0] ?? starts[first],
      end: trimmed[last]?.[1] ?? starts[last + 1] ?? duration,
    }),
    linkTo: ({ start, end }) => `${data.video}#${timeFragment(start && start + data.margin, end)}`,
  };
}
