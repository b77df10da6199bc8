// Reading what site/search_looks.py writes about each picture, in its own video's folder.

import { load, settings } from "./data.js";

/** @typedef {[number, string]} Written A vector as a scale, and a letter for each number. */

const ZERO = 79;

/** @param {Written} written */
export const readVector = ([scale, letters]) =>
  Float32Array.from(letters, (letter) => scale * (letter.charCodeAt(0) - ZERO));

/** @param {Written} written */
export function dot(vector, written) {
  const [scale, letters] = written;
  let sum = 0;
  for (let place = 0; place < vector.length; place++) sum += vector[place] * (letters.charCodeAt(place) - ZERO);
  return scale * sum;
}

/**
 * The product with the written vector's direction alone. A picture not yet recognised has none.
 * @param {Written} written
 */
export function along(vector, written) {
  const [scale, letters] = written;
  let squares = 0;
  for (let place = 0; place < letters.length; place++) squares += (letters.charCodeAt(place) - ZERO) ** 2;
  return dot(vector, written) / (scale * Math.sqrt(squares));
}

/** One of the files in a video's own folder. */
export async function loadOwn(video, name) {
  const { folders } = await load("pictures");
  return load(name, { folder: folders[video] + settings.folder, version: settings.version });
}

/** @returns {Promise<[number, number, string, Written]>} Its start, end, image and vector. */
export async function loadLook(video, picture) {
  const { looksInAFile } = settings.pictures;
  return (await loadOwn(video, `looks-${Math.floor(picture / looksInAFile)}`))[picture % looksInAFile];
}

/** A picture as a moment with no text. */
export async function loadPicture(video, picture) {
  return ["", ...(await loadLook(video, picture)).slice(0, 3)];
}
