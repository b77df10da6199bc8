import { additions } from "./additions.js";
import { loadPicture } from "./looks.js";
import { findPictures, likeLink } from "./pictures.js";
import { withSpellings } from "./spellings.js";
import { amongPictures } from "./turns.js";

Object.assign(additions, { withSpellings, findPictures, amongPictures, loadPicture, likeLink });
