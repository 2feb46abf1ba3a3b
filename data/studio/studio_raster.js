// Shaded triangles with a depth buffer. It needs no graphics card, and remembers which mesh each pixel shows.
"use strict";

class Raster {
  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.depths = new Float32Array(width * height).fill(-Infinity);
    this.owners = new Int32Array(width * height).fill(-1);
  }

  /** @param {Float32Array} points X and Y in pixels, and nearness at the same scale.
   * @param {Int32Array} faces @param {Triple} color @param {number} owner */
  add(points, faces, [red, green, blue], owner) {
    const { pixels, depths, owners } = this, { width, height } = this.image;
    for (let i = 0; i < faces.length; i += 3) {
      const a = 3 * faces[i], b = 3 * faces[i + 1], c = 3 * faces[i + 2];
      const ax = points[a], ay = points[a + 1], az = points[a + 2];
      const ux = points[b] - ax, uy = points[b + 1] - ay, uz = points[b + 2] - az;
      const vx = points[c] - ax, vy = points[c + 1] - ay, vz = points[c + 2] - az;
      const area = ux * vy - uy * vx, nx = uy * vz - uz * vy, ny = uz * vx - ux * vz;
      if (!area) continue;
      // Lit from above and to the left, on whichever side faces the viewer.
      const facing = (Math.sign(area) * (0.77 * area - 0.4 * nx - 0.5 * ny)) / Math.sqrt(nx * nx + ny * ny + area * area);
      const light = 0.36 + 0.64 * Math.max(0, facing);
      const pixel = (255 << 24) | ((blue * light) << 16) | ((green * light) << 8) | (red * light);
      const left = Math.max(0, Math.ceil(ax + Math.min(0, ux, vx))), right = Math.min(width - 1, ax + Math.max(0, ux, vx));
      const bottom = Math.min(height - 1, ay + Math.max(0, uy, vy));
      for (let y = Math.max(0, Math.ceil(ay + Math.min(0, uy, vy))); y <= bottom; y++) {
        for (let x = left; x <= right; x++) {
          const s = ((x - ax) * vy - (y - ay) * vx) / area, t = ((y - ay) * ux - (x - ax) * uy) / area;
          const depth = az + s * uz + t * vz, at = y * width + x;
          if (s < -1e-4 || t < -1e-4 || s + t > 1.0001 || depth <= depths[at]) continue;
          depths[at] = depth;
          pixels[at] = pixel;
          owners[at] = owner;
        }
      }
    }
  }

  /** The mesh at a pixel, or -1.
   * @param {number} x @param {number} y */
  ownerAt(x, y) {
    return this.owners[Math.floor(y) * this.image.width + Math.floor(x)] ?? -1;
  }
}
