import { startFrame } from "./frame.js";
import { startList } from "./list.js";

addEventListener("DOMContentLoaded", () => {
  startFrame();
  startList();
});
