"use strict";
// Elements and charts. Data only ever becomes text nodes and numbers.

const data = JSON.parse(document.getElementById("data").textContent);
const METRICS = ["time", "reads", "writes", "proof"];
const FRAME = { width: 416, height: 240, left: 66, right: 32, top: 14, bottom: 36 };
const HEAT_CELLS = 16;

function populateElement(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}
const html = (tag, attributes, ...children) => populateElement(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  populateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const integers = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

function formatValue(metric, value) {
  const scaled = (units) => {
    const [scale, unit] = units.find(([scale]) => value >= scale) ?? units.at(-1);
    return `${Number((value / scale).toPrecision(3))} ${unit}`;
  };
  if (value === 0) return "0";
  if (metric === "time") return scaled([[1e12, "s"], [1e9, "ms"], [1e6, "µs"], [1e3, "ns"], [1, "ps"]]);
  if (metric === "proof") return scaled([[1e6, "MB"], [1e3, "kB"], [1, "B"]]);
  return integers.format(value);
}

// A file that states no range is drawn over the one that the diff assumes.
const getRange = (parameter) => parameter.range ?? [0, 100];
const getMaxPoint = (version) => version.parameters.map((parameter) => getRange(parameter)[1]);

function evaluateFormula(version, metric, point) {
  const { base, slopes } = version.formula[metric];
  const term = ({ name }, index) => (Object.hasOwn(slopes, name) ? slopes[name] * point[index] : 0);
  return version.parameters.map(term).reduce((sum, value) => sum + value, base);
}

// Maps a point between two versions: by position if their parameter counts are equal, else by name.
function translatePoint(point, from, to) {
  if (from.parameters.length === to.parameters.length) return point;
  const named = (name) => point[from.parameters.findIndex((other) => other.name === name)];
  return to.parameters.map((parameter) => named(parameter.name) ?? getRange(parameter)[1]);
}

function getMeasuredValue(point, metric) {
  if (metric === "time") return point.time == null ? null : point.time * 1000;
  return point.counts?.[METRICS.indexOf(metric) - 1] ?? null;
}

function computeTicks(low, high) {
  const rough = Math.max((high - low) / 5, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

// Each axis is { range, name, format }, and `xAxis` may have its own `marks`; `draw` gets the functions from values to pixels.
function createPlot(caption, xAxis, yAxis, draw) {
  const { width, height, left, right, top, bottom } = FRAME;
  const scale = ([low, high], from, to) => (value) => from + ((value - low) / (high - low || 1)) * (to - from);
  const x = scale(xAxis.range, left, width - right);
  const y = scale(yAxis.range, height - bottom, top);
  const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);
  const chart = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption },
    computeTicks(...yAxis.range).map((value) => [
      svg("line", { class: "grid", x1: left, x2: width - right, y1: y(value), y2: y(value) }),
      label(left - 8, y(value) + 4, "end", yAxis.format(value)),
    ]),
    xAxis.name && (xAxis.marks ?? computeTicks(...xAxis.range)).map((value) =>
      label(x(value), height - bottom + 16, "middle", xAxis.format?.(value) ?? formatValue("", value))),
    xAxis.name && label((left + width - right) / 2, height - 5, "middle", xAxis.name),
    yAxis.name && label(6, top + 2, "start", yAxis.name),
    draw(x, y));
  return html("figure", {}, chart, html("figcaption", {}, caption));
}

// One component varies and the others are at their maximum. With no component, `axis` is -1.
function createLineChart(versions, main, metric, axis) {
  const top = getMaxPoint(main);
  const range = axis < 0 ? [0, 1] : getRange(main.parameters[axis]);
  const layers = versions.map(([kind, version], order) => {
    const ends = range.map((value) => top.map((max, index) => (index === axis ? value : max)));
    const dots = version.points.flatMap((point) => {
      const at = translatePoint(point.at, version, main);
      const inside = at.every((v, index) => (index === axis ? v >= range[0] && v <= range[1] : v === top[index]));
      const estimate = getMeasuredValue(point, metric);
      const samples = metric === "time" ? point.samples.map((nanos) => nanos * 1000) : [];
      const position = axis < 0 ? (order + 1) / (versions.length + 1) : at[axis];
      return inside && estimate != null ? [{ position, estimate, samples }] : [];
    });
    return { kind, dots, ends: ends.map((point) => evaluateFormula(version, metric, translatePoint(point, main, version))) };
  });
  // A contended sample may be 100 times the others, so outliers are clamped to the top edge.
  const dots = layers.flatMap((layer) => layer.dots);
  const maxEstimate = Math.max(1, ...layers.flatMap((layer) => layer.ends), ...dots.map((dot) => dot.estimate));
  const max = 1.05 * Math.min(2 * maxEstimate, Math.max(maxEstimate, ...dots.map((dot) => dot.samples.at(-1) ?? 0)));
  const others = main.parameters.flatMap(({ name }, index) => (index === axis ? [] : `${name} = ${top[index]}`));
  const caption = (metric === "time" ? "time excluding the database" : metric) + (others.length ? `, with ${others.join(", ")}` : "");
  const xAxis = { range, name: main.parameters[axis]?.name };
  return createPlot(caption, xAxis, { range: [0, max], format: (value) => formatValue(metric, value) }, (x, y) =>
    layers.map(({ kind, dots, ends }) => svg("g", { class: kind },
      dots.map(({ position, samples }) =>
        samples.map((sample) => svg("circle", { class: "sample", cx: x(position), cy: y(Math.min(sample, max)), r: 2 }))),
      svg("line", { class: "line", x1: x(range[0]), y1: y(ends[0]), x2: x(range[1]), y2: y(ends[1]) }),
      dots.map(({ position, estimate }) =>
        svg("circle", { class: "estimate", cx: x(position), cy: y(estimate), r: 3.5 }, svg("title", {}, formatValue(metric, estimate)))))));
}

// Draws the formula as cells and the measurements as dots on one colour scale, so that a dot is
// visible where the two differ.
function createHeatMap(version, metric, first, second) {
  const top = getMaxPoint(version);
  const axis = (index) => ({ range: getRange(version.parameters[index]), name: version.parameters[index].name, format: (v) => formatValue("", v) });
  const [xAxis, yAxis] = [axis(first), axis(second)];
  const measuredPoints = version.points.filter((point) =>
    getMeasuredValue(point, metric) != null && point.at.every((v, index) => index === first || index === second || v === top[index]));
  const max = Math.max(1, evaluateFormula(version, metric, top), ...measuredPoints.map((point) => getMeasuredValue(point, metric)));
  const colour = (value) => `hsl(${205 + 45 * (value / max)} 75% ${94 - 66 * (value / max)}%)`;
  const getCellEdge = ({ range: [low, high] }, cell) => low + ((high - low) * cell) / HEAT_CELLS;
  const cells = Array.from({ length: HEAT_CELLS ** 2 }, (_, n) => [n % HEAT_CELLS, Math.floor(n / HEAT_CELLS)]);
  const caption = `${metric} from 0 (light) to ${formatValue(metric, max)} (dark): cells as charged, dots as measured`;
  const figure = createPlot(caption, xAxis, yAxis, (x, y) => [
    cells.map(([i, j]) => {
      const value = evaluateFormula(version, metric, top.with(first, getCellEdge(xAxis, i + 0.5)).with(second, getCellEdge(yAxis, j + 0.5)));
      const [left, right, low, high] = [x(getCellEdge(xAxis, i)), x(getCellEdge(xAxis, i + 1)), y(getCellEdge(yAxis, j)), y(getCellEdge(yAxis, j + 1))];
      return svg("rect", { x: left, y: high, width: right - left, height: low - high, fill: colour(value), "shape-rendering": "crispEdges" },
        svg("title", {}, formatValue(metric, value)));
    }),
    measuredPoints.map((point) => {
      const value = getMeasuredValue(point, metric);
      return svg("circle", { class: "measurement", cx: x(point.at[first]), cy: y(point.at[second]), r: 5, fill: colour(value) },
        svg("title", {}, `measured ${formatValue(metric, value)}, charged ${formatValue(metric, evaluateFormula(version, metric, point.at))}`));
    }),
  ]);
  return populateElement(figure, { class: "heat" }, []);
}
