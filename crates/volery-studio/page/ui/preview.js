/** Paints a scene's still for the gallery. */

import { drawFloor } from "../stage/overlay/floor.js";
import { cssColor } from "./format.js";
import { paintLadybird } from "./ladybird.js";

/** @import { Figure, Obstacle, Preview } from "../host/protocol.js" */

/** @param {Obstacle} obstacle */
function outline({ center: [x, y] = [0, 0], radius, size, points = [] }) {
  const path = new Path2D();
  if (radius) path.arc(x, y, radius, 0, 2 * Math.PI);
  else if (size) path.rect(x - size[0] / 2, y - size[1] / 2, size[0], size[1]);
  else for (const [cornerX, cornerY] of points) path.lineTo(cornerX, cornerY);
  return path;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Preview} preview
 * @param {[number, number][]} triangle
 * @param {Figure} ladybird
 */
export function paintPreview(canvas, preview, triangle, ladybird) {
  const { size, window, agents, obstacles, floor, colors, facets, guides } = preview;
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) return;
  const { width, height } = canvas;
  pen.resetTransform();
  pen.fillStyle = cssColor(colors.background);
  pen.fillRect(0, 0, width, height);

  const scale = window ? width / window.width : Math.max(width / size[0], height / size[1]);
  const middle = window?.middle ?? size.map((side) => side / 2);
  const [left, bottom] = [width / 2 - middle[0] * scale, height / 2 + middle[1] * scale];
  pen.beginPath();
  if (floor)
    drawFloor(pen, floor, colors, {
      scale,
      width,
      height,
      copies: [([x, y]) => [left + x * scale, bottom - y * scale]],
    });
  pen.setTransform(scale, 0, 0, -scale, left, bottom);
  pen.fillStyle = cssColor(colors.solid);
  for (const obstacle of obstacles) pen.fill(outline(obstacle));

  pen.lineWidth = (facets ? 0.5 : 2) / scale;
  if (facets) {
    for (const facet of facets) {
      pen.beginPath();
      for (const at of [0, 2, 4]) pen.lineTo(facet[at], facet[at + 1]);
      pen.fillStyle = pen.strokeStyle = cssColor(facet.slice(6));
      pen.fill();
      // It closes the seams between facets.
      pen.stroke();
    }
    return;
  }
  for (const { ends, color } of guides) {
    pen.beginPath();
    for (const [x, y] of ends) pen.lineTo(x, y);
    pen.strokeStyle = cssColor(color);
    pen.stroke();
  }

  // At their true size, agents would vanish from so small a picture.
  const length = (width * Math.min(0.05, 0.5 / Math.sqrt(agents.length))) / scale;
  for (const [x, y, dx, dy, red, green, blue, radius] of agents) {
    const [angle, color] = [Math.atan2(dy, dx), [red, green, blue]];
    if (floor) {
      paintLadybird(pen, ladybird, { at: [x, y], angle, radius, color });
      continue;
    }
    const [cos, sin] = [length * Math.cos(angle), length * Math.sin(angle)];
    pen.beginPath();
    for (const [ahead, aside] of triangle)
      pen.lineTo(x + ahead * cos - aside * sin, y + ahead * sin + aside * cos);
    pen.fillStyle = cssColor(color);
    pen.fill();
  }
}
