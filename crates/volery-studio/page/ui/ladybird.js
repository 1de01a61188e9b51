/** A ladybird on a 2D canvas, for the gallery's stills and the guide's diagram. */

import { cssColor } from "./format.js";

/** @import { Figure } from "../host/protocol.js" */

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Figure} ladybird
 * @param {{ at: number[], angle: number, radius: number, color: number[] }} walker In the pen's units.
 */
export function paintLadybird(pen, { parts }, { at: [x, y], angle, radius, color }) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.scale(radius, radius);
  pen.lineCap = "round";
  const body = new Path2D();
  body.arc(0, 0, 1, 0, 2 * Math.PI);
  for (const outside of [true, false]) {
    if (!outside) pen.clip(body);
    for (const part of parts.filter(({ sticksOut }) => sticksOut === outside)) {
      pen.beginPath();
      for (const side of [-1, 1]) {
        const [[fromX, fromY], [toX, toY]] = part.ends;
        pen.moveTo(fromX, side * fromY);
        // A line without length would not be drawn at all.
        pen.lineTo(toX + 1e-3, side * toY);
      }
      pen.strokeStyle = cssColor(
        color.map((own, channel) => own + (part.tint[channel] - own) * part.strength),
      );
      pen.lineWidth = 2 * part.radius;
      pen.stroke();
    }
  }
  pen.restore();
}
