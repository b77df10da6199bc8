// What a search gains from recognition. recognised.js fills it in, and only on pages that need it.

/**
 * @type {{
 *   withSpellings?: typeof import("./spellings.js").withSpellings,
 *   findPictures?: typeof import("./pictures.js").findPictures,
 *   amongPictures?: typeof import("./turns.js").amongPictures,
 *   loadPicture?: typeof import("./looks.js").loadPicture,
 *   likeLink?: typeof import("./pictures.js").likeLink,
 * }}
 */
export const additions = {};
