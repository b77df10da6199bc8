import { startPage } from "./page.js";

addEventListener("DOMContentLoaded", () => dispatchEvent(new CustomEvent("pagestart", { detail: startPage() })));
