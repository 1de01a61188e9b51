/** The page's icons, as strokes on a grid of 24. */

import { all, svg } from "./dom.js";

/** @type {Record<string, string>} */
const STROKES = {
  play: "M8.5 5.5v13l10-6.5z",
  pause: "M7.5 6h2.5v12H7.5zM14 6h2.5v12H14z",
  step: "M6 6.5v11l8.5-5.5zM18 6v12",
  restart: "M5 4.5v4.5h4.5M5.4 9A7.5 7.5 0 1 1 4.8 14",
  dice: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8.3 8.5h.4M11.8 12h.4M15.3 15.5h.4",
  inspect:
    "M2.5 12S6 5.5 12 5.5s9.5 6.5 9.5 6.5-3.5 6.5-9.5 6.5S2.5 12 2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  startle: "M12 3v4.5M12 16.5V21M3 12h4.5M16.5 12H21M6 6l2.5 2.5M15.5 15.5 18 18M18 6l-2.5 2.5M8.5 15.5 6 18",
  attract: "M5 4h4.5v8.5a2.5 2.5 0 0 0 5 0V4H19v8.5a7 7 0 0 1-14 0zM5 8h4.5M14.5 8H19",
  predator: "M20 4l-6 16-2.5-7.5L4 10z",
  lessons:
    "M12 6.5C10 5 7 4.5 3.5 5v13c3.5-.5 6.5 0 8.5 1.5 2-1.5 5-2 8.5-1.5V5C17 4.5 14 5 12 6.5zM12 6.5v13",
  wall: "M3.5 6h17v12h-17zM3.5 12h17M9.5 6v6M14.5 12v6",
  walker:
    "M12 7a6.8 6.8 0 1 0 0 13.6A6.8 6.8 0 0 0 12 7zM12 11v9.5M6.2 10.6h11.6M10 7.2 8 3.5M14 7.2l2-3.7M8.6 15h.3M15.1 15h.3",
  plan: "M13 4.5H4.5v15h15v-15H18M4.5 12h5M14 12h5.5",
  goal: "M6.5 20.5v-16M6.5 5h12l-3 4 3 4h-12",
  obstacle: "M9.5 3.5a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM18.5 11H20v9h-9v-1.5",
  erase: "M9 19.5h11M9 19.5l-5-5 10-10 6.5 6.5-8.5 8.5M8.5 10l6.5 6.5",
  clear: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l1 12.5h9l1-12.5",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  fit: "M4 6h16v12H4zM10 10.5h4v3h-4z",
  picture: "M3.5 8h4L9 5.5h6L16.5 8h4v11h-17zM12 10a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  video: "M3.5 7h12v10h-12zM15.5 11l5-3v8l-5-3",
  stop: "M7 7h10v10H7z",
  expand: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  shrink: "M9 4v5H4M20 9h-5V4M15 20v-5h5M4 15h5v5",
  sliders: "M4 8h9M17 8h3M4 16h3M11 16h9M15 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM9 14a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  open: "M3.5 18.5v-13h6l2 2.5h9v10.5z",
  save: "M12 4v11M7.5 10.5 12 15l4.5-4.5M5 19.5h14",
  link: "M10 14a4 4 0 0 0 5.7 0l3-3A4 4 0 0 0 13 5.3l-1 1M14 10a4 4 0 0 0-5.7 0l-3 3a4 4 0 0 0 5.7 5.7l1-1",
  appearance: "M2.5 18 8 5.5 13.5 18M4.3 14h7.4M21.5 11v7M18.3 11.2a3.2 3.4 0 1 0 0 6.8 3.2 3.4 0 0 0 0-6.8z",
  help: "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM9.6 9.7a2.4 2.4 0 1 1 3.6 2.1c-.8.5-1.2.9-1.2 1.7M12 16.4v.2",
  edit: "M4.5 19.5l1-4.5L16 4.5 19.5 8 9 18.5zM13.5 7l3.5 3.5",
  select:
    "M12 3.5v17M3.5 12h17M9.5 6 12 3.5 14.5 6M9.5 18l2.5 2.5 2.5-2.5M6 9.5 3.5 12 6 14.5M18 9.5l2.5 2.5-2.5 2.5",
  undo: "M8.5 5.5l-4 4 4 4M4.5 9.5h10a4.5 4.5 0 0 1 0 9H10",
  redo: "M15.5 5.5l4 4-4 4M19.5 9.5h-10a4.5 4.5 0 0 0 0 9H14",
  swarm: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M9 10h.6M14.5 9h.6M12 15h.6",
  icosphere: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM12 7.5l4.5 8h-9z",
  cube: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  bird: "M2.5 9C7 7 10.5 10 12 16c1.5-6 5-9 9.5-7",
  fish: "M21 12c-4-6-11-5-14 0 3 5 10 6 14 0zM7 12L3 8v8z",
  close: "M6.5 6.5l11 11M17.5 6.5l-11 11",
};

/**
 * Puts the icon `name` first in `element`, in place of any that it had.
 *
 * @param {HTMLElement} element
 * @param {string} name
 */
export function setIcon(element, name) {
  const drawn = element.querySelector(".icon");
  if (drawn && element.dataset.icon === name) return;
  drawn?.remove();
  element.dataset.icon = name;
  const path = svg("path", { d: STROKES[name] });
  element.prepend(svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, path));
}

/**
 * Changes both the icon and the name of a button that does one of two things.
 *
 * @param {HTMLElement} button
 * @param {string} icon
 * @param {string} label
 */
export function relabel(button, icon, label) {
  setIcon(button, icon);
  button.ariaLabel = label;
}

/** Draws the icon that each element names in `data-icon`. */
export function drawIcons() {
  for (const element of all("[data-icon]")) setIcon(element, element.dataset.icon ?? "");
}
