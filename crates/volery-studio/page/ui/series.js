/** The measurements of a run, in bounded memory. */

/** @import { Sample } from "../host/protocol.js" */

/** Samples in the order of their steps. When it is full it keeps every other one, and so covers any run. */
export class Series {
  /** @type {Sample[]} */
  samples = [];
  #capacity;
  /** The least number of steps between two samples. */
  #gap = 1;

  constructor(capacity = 20_000) {
    this.#capacity = capacity;
  }

  /**
   * Adds a sample. One from the past starts a new branch, and replaces all from there on.
   *
   * @param {Sample} sample
   */
  add(sample) {
    const lastStep = () => this.samples.at(-1)?.[0] ?? -Infinity;
    while (lastStep() >= sample[0]) this.samples.pop();
    if (this.samples.length === 0) this.#gap = 1;
    if (sample[0] - lastStep() < this.#gap) return;
    this.samples.push(sample);
    if (this.samples.length <= this.#capacity) return;
    this.samples = this.samples.filter((_, at) => at % 2 === 0);
    this.#gap = Math.ceil((lastStep() - this.samples[0][0]) / (this.samples.length - 1));
  }

  /**
   * About `count` samples, spread evenly. The same ones stay picked as more arrive, so a plot does not shimmer.
   *
   * @param {number} count
   * @param {number} [column] One that they must have.
   */
  spread(count, column = 0) {
    const samples = this.samples.filter((sample) => column < sample.length);
    const stride = 2 ** Math.max(0, Math.ceil(Math.log2(samples.length / count)));
    return samples.filter((_, at) => at % stride === 0 || at === samples.length - 1);
  }

  /**
   * All samples as a table.
   *
   * @param {string[]} measures The names of the columns after the step.
   */
  csv(measures) {
    const columns = ["step", ...measures];
    const rows = this.samples.map((sample) => columns.map((_, at) => sample[at]).join());
    return [columns.join(), ...rows, ""].join("\n");
  }
}
