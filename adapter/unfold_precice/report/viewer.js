const SIDES = ["fluid", "solid"];
const SIDE_COLOURS = [[31, 111, 196], [200, 86, 10]];
const PLAIN_COLOURS = [[176, 205, 236], [245, 205, 170]];
const CLASS_COLOURS = [[214, 220, 228], [240, 190, 40], [235, 120, 20], [205, 30, 30], [120, 60, 190]];
const RAMP_STOPS = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
const MARK_COLOUR = [209, 23, 155];
const CHARTS_AT_ONCE = 6;

const byId = (id) => document.getElementById(id);
const css = (colour) => `rgb(${colour.map(Math.round)})`;
const unpack = (text, Kind) => new Kind(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

const RAMP = Array.from({ length: 256 }, (_, value) => {
  const at = value / 256 * (RAMP_STOPS.length - 1), stop = Math.floor(at);
  return RAMP_STOPS[stop].map((low, c) => low + (RAMP_STOPS[stop + 1][c] - low) * (at - stop));
});

const scene = JSON.parse(byId("scene").textContent);
const meshes = scene.meshes.map((mesh) => ({
  points: unpack(mesh.points, Float32Array),
  triangles: unpack(mesh.triangles, Uint16Array),
  lines: unpack(mesh.lines, Uint16Array),
}));
const camera = {};
let layer, layerValues, markedChart = null, drawPending = false;

// Looks at the broad side of the body, a little from above unless it is flat.
function resetCamera() {
  const [long, wide] = [0, 1, 2].sort((a, b) => scene.extent[b] - scene.extent[a]);
  const flat = scene.extent[2] === 0;
  const [right, up] = (flat ? [0, 1] : [long, wide]).map((a) => [0, 1, 2].map((c) => +(c === a)));
  const out = [0, 1, 2].map((c) => right[(c + 1) % 3] * up[(c + 2) % 3] - right[(c + 2) % 3] * up[(c + 1) % 3]);
  const widest = Math.max(scene.extent[long] * 0.8, scene.extent[flat ? 1 : wide] * 1.2);
  Object.assign(camera, { axes: [right, up, out], pan: [0, 0], zoom: Math.min(1.3, 2 / widest) });
  if (!flat) turn(0.45, 0.5);
  redraw();
}

function turn(sideways, downwards) {
  for (const [axis, angle] of [[0, sideways], [1, -downwards]]) {
    const [along, out] = [camera.axes[axis], camera.axes[2]];
    camera.axes[axis] = along.map((x, c) => x * Math.cos(angle) + out[c] * Math.sin(angle));
    camera.axes[2] = out.map((x, c) => x * Math.cos(angle) - along[c] * Math.sin(angle));
  }
}

function redraw() {
  if (drawPending) return;
  drawPending = true;
  requestAnimationFrame(() => {
    drawPending = false;
    SIDES.forEach((_, side) => drawView(side));
  });
}

function classColours(classes) {
  return classes.length === 2 ? [CLASS_COLOURS[0], CLASS_COLOURS[3]] : CLASS_COLOURS;
}

function drawView(side) {
  const raster = new Raster(byId(SIDES[side]), camera);
  const mesh = meshes[layer.views[side].mesh], count = mesh.points.length / 3;
  const given = layerValues[side].length > 0;
  const values = given ? layerValues[side] : new Uint8Array(count);
  const drawn = mesh.triangles.length + mesh.lines.length > 0;
  const plain = (mesh.triangles.length ? PLAIN_COLOURS : SIDE_COLOURS)[side];
  const palette = !given ? [plain] : layer.classes.length ? classColours(layer.classes) : RAMP;
  const points = raster.project(mesh.points);
  const radiusFor = (nodes) => Math.min(4, Math.max(1, 0.6 * raster.scale / Math.sqrt(nodes)));
  if (mesh.triangles.length) {
    raster.triangles(points, mesh.triangles, values, palette);
    raster.outline(points, mesh.lines);
  } else {
    raster.curves(points, mesh.lines, values, palette);
  }
  if (!drawn) raster.dots(points, (node) => palette[values[node]], radiusFor(count) * 1.4, 0);
  if (layer.classes.length) raster.dots(points, (node) => values[node] && palette[values[node]], 2, 4);
  if (layer === scene.layers[0]) {
    const other = meshes[layer.views[1 - side].mesh].points;
    const radius = radiusFor(other.length / 3) / 2, every = Math.ceil(other.length / 3 / 15000);
    raster.dots(raster.project(other), (n) => n % every === 0 && SIDE_COLOURS[1 - side], radius, 2);
  }
  for (const nodes of markedChart ? markedChart.sides : []) {
    raster.dots(raster.project(unpack(nodes.points, Float32Array)), () => MARK_COLOUR, 2, 1e9);
  }
  raster.finish();
}

function showLayer(index) {
  layer = scene.layers[index];
  layerValues = layer.views.map((view) => unpack(view.values, Uint8Array));
  [...byId("layers").children].forEach((button, i) => button.setAttribute("aria-pressed", i === index));
  byId("caption").textContent = layer.caption;
  const swatch = (background, className = "") => element("i", { className, style: `background: ${background}` });
  const [low, high] = layer.range.map((limit) => String(+limit.toPrecision(6)));
  const ramp = [low, swatch(`linear-gradient(to right, ${RAMP_STOPS.map(css)})`, "ramp"), high];
  const [names, colours] = index ? [layer.classes, classColours(layer.classes)] : [SIDES, SIDE_COLOURS];
  const classes = names.flatMap((name, i) => [swatch(css(colours[i])), name]);
  byId("legend").replaceChildren(...(classes.length ? classes : ramp));
  redraw();
}

function drawChart(chart, canvas) {
  const sides = chart.sides.map((nodes) => unpack(nodes.flat, Float32Array));
  const low = [Infinity, Infinity], high = [-Infinity, -Infinity];
  for (const flat of sides) {
    flat.forEach((x, i) => {
      low[i % 2] = Math.min(low[i % 2], x);
      high[i % 2] = Math.max(high[i % 2], x);
    });
  }
  const scale = 0.9 * canvas.width / (Math.max(high[0] - low[0], high[1] - low[1]) || 1);
  const radius = Math.max(1, Math.min(6, 0.25 * canvas.width / Math.sqrt(sides[0].length + sides[1].length)));
  const context = canvas.getContext("2d");
  context.lineWidth = radius / 2.5;
  sides.forEach((flat, side) => {
    context.fillStyle = context.strokeStyle = css(SIDE_COLOURS[side]);
    for (let i = 0; i < flat.length; i += 2) {
      const [x, y] = [0, 1].map((c) => scale * (flat[i + c] - (low[c] + high[c]) / 2));
      context.beginPath();
      context.arc(canvas.width / 2 + x, canvas.height / 2 - y, radius * (side ? 1.4 : 1), 0, 2 * Math.PI);
      if (side) context.stroke(); else context.fill();
    }
  });
}

function showCharts() {
  const first = +byId("first-chart").value;
  const buttons = scene.charts.slice(first, first + CHARTS_AT_ONCE).map((chart) => {
    const size = scene.charts.length < CHARTS_AT_ONCE ? 900 : 360;
    const button = element("button"), canvas = element("canvas", { width: size, height: size });
    const [fluid, solid] = chart.sides.map((nodes) => nodes.count);
    button.append(canvas, `${chart.number}: ${fluid} fluid, ${solid} solid`);
    button.setAttribute("aria-pressed", chart === markedChart);
    button.onclick = () => {
      markedChart = chart === markedChart ? null : chart;
      showCharts();
      redraw();
    };
    drawChart(chart, canvas);
    return button;
  });
  byId("charts").replaceChildren(...buttons);
}

function listenTo(canvas) {
  let last = null;
  canvas.onpointerdown = (event) => {
    last = event;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointerup = canvas.onpointercancel = () => { last = null; };
  canvas.onpointermove = (event) => {
    if (!last) return;
    const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY].map((d) => d / canvas.clientHeight);
    if (event.shiftKey || event.buttons !== 1) {
      camera.pan = [camera.pan[0] + 2 * x / camera.zoom, camera.pan[1] - 2 * y / camera.zoom];
    } else {
      turn(4 * x, 4 * y);
    }
    last = event;
    redraw();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    camera.zoom = Math.min(200, Math.max(0.2, camera.zoom * (event.deltaY < 0 ? 1.15 : 1 / 1.15)));
    redraw();
  };
  canvas.onkeydown = (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    turn(0.15 * step[0], 0.15 * step[1]);
    redraw();
  };
  canvas.ondblclick = resetCamera;
  canvas.oncontextmenu = (event) => event.preventDefault();
}

byId("layers").append(...scene.layers.map(
  ({ title }, index) => element("button", { textContent: title, onclick: () => showLayer(index) }),
));
Object.assign(byId("first-chart"), {
  max: Math.max(0, scene.charts.length - CHARTS_AT_ONCE),
  hidden: scene.charts.length <= CHARTS_AT_ONCE,
  oninput: showCharts,
});
SIDES.map(byId).forEach(listenTo);
window.onresize = redraw;
resetCamera();
showLayer(0);
showCharts();
