/** Checks of what callers pass, where JSON would lose the fault on its way to the engine. */

import { VoleryError } from "./error.js";

/** @type {(key: string, complaint: string) => VoleryError} */
export const fault = (key, complaint) => new VoleryError(`${key}: ${complaint}`, key);

/** @type {(key: string, given: any) => number[]} */
export function vector(key, given) {
  const parts = given?.length === undefined ? [given?.x, given?.y, given?.z ?? 0] : Array.from(given);
  if (parts.length === 2) parts.push(0);
  if (parts.length === 3 && parts.every(Number.isFinite)) return parts;
  throw fault(key, "must be two or three finite numbers, as a list or as { x, y, z }");
}

/** @type {(key: string, given: number) => number} */
export function whole(key, given) {
  if (Number.isInteger(given) && given >= 0 && given < 2 ** 32) return given;
  throw fault(key, `must be a whole number from 0 to ${2 ** 32 - 1}, not ${given}`);
}

/** @type {(others: object) => void} A misspelt option would otherwise do nothing. */
export function refuseOthers(others) {
  for (const key of Object.keys(others)) throw fault(key, "is no option");
}

/** @type {(position: unknown, velocity: unknown) => object} */
export const motion = (position, velocity) => ({
  position: vector("position", position),
  velocity: vector("velocity", velocity),
});
