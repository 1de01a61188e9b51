/** Several samples in each pixel, for the edges of meshes. All else smooths its own, and is quicker without. */

const SAMPLES = 4;

export class Smoother {
  #gl;
  /** The samples, and their means. Samples can be copied only to their own format, which the canvas may lack. */
  #targets;
  /** @type {WebGLRenderbuffer[]} */
  #stores = [];
  #size = "";

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#targets = [gl.createFramebuffer(), gl.createFramebuffer()];
  }

  /**
   * Runs `draw`, and puts what it has drawn on the canvas.
   *
   * @param {() => void} draw
   */
  around(draw) {
    const gl = this.#gl;
    const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const [sampled, mean] = this.#targets;
    if (this.#size !== `${width} ${height}`) {
      this.#size = `${width} ${height}`;
      for (const store of this.#stores) gl.deleteRenderbuffer(store);
      /** @type {(target: WebGLFramebuffer, samples: number, format: number, role: number) => WebGLRenderbuffer} */
      const attach = (target, samples, format, role) => {
        const store = gl.createRenderbuffer();
        gl.bindRenderbuffer(gl.RENDERBUFFER, store);
        gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, width, height);
        gl.bindFramebuffer(gl.FRAMEBUFFER, target);
        gl.framebufferRenderbuffer(gl.FRAMEBUFFER, role, gl.RENDERBUFFER, store);
        return store;
      };
      this.#stores = [
        attach(sampled, SAMPLES, gl.RGBA8, gl.COLOR_ATTACHMENT0),
        attach(sampled, SAMPLES, gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT),
        attach(mean, 0, gl.RGBA8, gl.COLOR_ATTACHMENT0),
      ];
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, sampled);
    draw();
    gl.disable(gl.SCISSOR_TEST);
    for (const target of [mean, null]) {
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, target);
      gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, target);
    }
  }
}
