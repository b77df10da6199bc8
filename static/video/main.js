import { startPage } from "./page.js";

addEventListener("DOMContentLoaded", startPage);
