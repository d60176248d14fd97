"use strict";

// A small depth-buffered renderer. Browsers on clusters and remote desktops often lack WebGL.
class Raster {
  constructor(canvas, camera) {
    this.width = canvas.width = Math.max(1, canvas.clientWidth);
    this.height = canvas.height = Math.max(1, canvas.clientHeight);
    this.context = canvas.getContext("2d");
    this.image = this.context.createImageData(this.width, this.height);
    this.depths = new Float32Array(this.width * this.height).fill(-Infinity);
    this.camera = camera;
    this.scale = 0.48 * this.height * camera.zoom;
  }

  // Pixel coordinates, and the distance towards the viewer in pixels.
  project(points) {
    const { axes: [right, up, out], pan } = this.camera;
    const projected = new Float32Array(points.length);
    for (let i = 0; i < points.length; i += 3) {
      const along = (axis) => axis[0] * points[i] + axis[1] * points[i + 1] + axis[2] * points[i + 2];
      projected[i] = this.width / 2 + this.scale * (along(right) + pan[0]);
      projected[i + 1] = this.height / 2 - this.scale * (along(up) + pan[1]);
      projected[i + 2] = this.scale * along(out);
    }
    return projected;
  }

  plot(x, y, depth, colour, light) {
    const pixel = y * this.width + x;
    if (x < 0 || y < 0 || x >= this.width || y >= this.height || depth < this.depths[pixel]) return;
    this.depths[pixel] = depth;
    for (let c = 0; c < 3; c++) this.image.data[4 * pixel + c] = colour[c] * light;
    this.image.data[4 * pixel + 3] = 255;
  }

  triangles(p, triangles, values, palette) {
    for (let t = 0; t < triangles.length; t += 3) {
      const a = 3 * triangles[t], b = 3 * triangles[t + 1], c = 3 * triangles[t + 2];
      const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2];
      const vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2];
      const area = ux * vy - uy * vx;
      if (area === 0) continue;
      const light = 0.6 + 0.4 * Math.abs(area) / Math.hypot(uy * vz - uz * vy, uz * vx - ux * vz, area);
      const left = Math.max(0, Math.ceil(p[a] + Math.min(0, ux, vx)));
      const right = Math.min(this.width - 1, p[a] + Math.max(0, ux, vx));
      const top = Math.max(0, Math.ceil(p[a + 1] + Math.min(0, uy, vy)));
      const bottom = Math.min(this.height - 1, p[a + 1] + Math.max(0, uy, vy));
      for (let y = top; y <= bottom; y++) {
        for (let x = left; x <= right; x++) {
          const u = ((x - p[a]) * vy - (y - p[a + 1]) * vx) / area;
          const v = ((y - p[a + 1]) * ux - (x - p[a]) * uy) / area;
          if (u < -1e-6 || v < -1e-6 || u + v > 1 + 1e-6) continue;
          const value = (1 - u - v) * values[a / 3] + u * values[b / 3] + v * values[c / 3];
          this.plot(x, y, p[a + 2] + u * uz + v * vz, palette[Math.round(value)], light);
        }
      }
    }
  }

  // Darkens the surface along cell edges. Edges on a hidden face are at another depth.
  outline(p, lines) {
    const darkened = new Uint8Array(this.depths.length);
    this.trace(p, lines, (x, y, depth) => {
      const pixel = y * this.width + x;
      if (darkened[pixel] || depth < this.depths[pixel] - 1.5) return;
      darkened[pixel] = 1;
      for (let c = 0; c < 3; c++) this.image.data[4 * pixel + c] *= 0.84;
    });
  }

  curves(p, lines, values, palette) {
    this.trace(p, lines, (x, y, depth, node) => this.disc(x, y, depth, 1, palette[values[node]]));
  }

  trace(p, lines, visit) {
    for (let l = 0; l < lines.length; l += 2) {
      const a = 3 * lines[l], b = 3 * lines[l + 1];
      const steps = Math.min(4000, Math.ceil(Math.hypot(p[b] - p[a], p[b + 1] - p[a + 1])) + 1);
      for (let step = 0; step <= steps; step++) {
        const at = (c) => p[a + c] + (p[b + c] - p[a + c]) * step / steps;
        const x = Math.round(at(0)), y = Math.round(at(1));
        if (x < 0 || y < 0 || x >= this.width || y >= this.height) continue;
        visit(x, y, at(2), (2 * step < steps ? a : b) / 3);
      }
    }
  }

  // `colourOf` may return nothing, to leave a node out. `lift` brings the dots forward.
  dots(p, colourOf, radius, lift) {
    for (let i = 0; i < p.length; i += 3) {
      const colour = colourOf(i / 3);
      if (colour) this.disc(Math.round(p[i]), Math.round(p[i + 1]), p[i + 2] + lift, radius, colour);
    }
  }

  disc(x, y, depth, radius, colour) {
    const reach = Math.floor(radius);
    for (let dy = -reach; dy <= reach; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        if (dx * dx + dy * dy <= radius * radius) this.plot(x + dx, y + dy, depth, colour, 1);
      }
    }
  }

  // Shows the image, with the directions of x, y and z in a corner.
  finish() {
    const { context, height, camera: { axes: [right, up] } } = this;
    context.putImageData(this.image, 0, 0);
    context.strokeStyle = context.fillStyle = "#5b6675";
    context.font = "12px sans-serif";
    [..."xyz"].forEach((letter, axis) => {
      context.beginPath();
      context.moveTo(40, height - 40);
      context.lineTo(40 + 22 * right[axis], height - 40 - 22 * up[axis]);
      context.stroke();
      context.fillText(letter, 37 + 30 * right[axis], height - 36 - 30 * up[axis]);
    });
  }
}
