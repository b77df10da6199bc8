// The collection's script for an archive in which text or pictures were recognised.

import "../search/recognised.js";
import { onAsking } from "../search/pictures.js";
import { ask } from "./browse.js";
import { statusLine } from "./controls.js";
import { tidyQuestion } from "./state.js";

onAsking((question) => {
  ask(tidyQuestion(question), true);
  // The link is about to go. The search box would raise a phone's keyboard.
  statusLine.focus({ preventScroll: true });
  scrollTo(0, 0);
});
