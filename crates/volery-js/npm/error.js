/** A scene, a setting or an argument that cannot be used. The simulation is as it was before the call. */
export class VoleryError extends Error {
  /**
   * @param {string} message
   * @param {string} [key]
   */
  constructor(message, key = "") {
    super(message);
    this.name = "VoleryError";
    /** The dotted path of the key or the argument at fault, such as `groups.prey.max_speed`; empty if there is none. */
    this.key = key;
  }
}
