
// How the cost of storage grows with the state.

const compactNumber = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

// `series` is two [name, value of a size]. The keys' axis is logarithmic, as a trie's depth is.
function createGrowthChart(caption, sizes, metric, series) {
  const positions = sizes.map((size) => Math.log10(size.keys));
  const max = 1.05 * Math.max(1, ...series.flatMap(([, value]) => sizes.map(value)));
  const xAxis = { range: [Math.min(...positions), Math.max(...positions)], name: "keys", marks: positions, format: (position) => compactNumber.format(10 ** position) };
  const kinds = ["new", "old"];
  const figure = createPlot(caption, xAxis, { range: [0, max], format: (value) => formatValue(metric, value) }, (x, y) =>
    series.map(([name, value], order) => svg("g", { class: kinds[order] },
      svg("polyline", { class: "line", points: sizes.map((size, index) => `${x(positions[index])},${y(value(size))}`).join(" ") }),
      sizes.map((size, index) =>
        svg("circle", { class: "estimate", cx: x(positions[index]), cy: y(value(size)), r: 3.5 }, svg("title", {}, `${name}: ${formatValue(metric, value(size))}`))))));
  populateElement(figure.querySelector("figcaption"), {}, series.map(([name], order) => html("span", { class: `key ${kinds[order]}` }, `${["—", "- -"][order]} ${name}`)));
  return figure;
}

function createGrowthCharts(database) {
  const sizes = data.growth.sizes.filter((size) => size.database === database);
  const percentile = (operation, name) => [name, (size) => 1000 * (size.operations.find((cost) => cost.operation === operation)?.[name] ?? 0)];
  return [html("h3", {}, database), html("div", { class: "panels" },
    createGrowthChart("filling", sizes, "time", [["with commit", (size) => 1000 * size.fill_and_commit], ["without", (size) => 1000 * size.fill]]),
    sizes[0].operations.map(({ operation }) =>
      createGrowthChart(operation.replaceAll("_", " "), sizes, "time", [percentile(operation, "p50"), percentile(operation, "p99")])),
    createGrowthChart("mean proof of one key", sizes, "proof", [["plain", (size) => size.plain_proof.mean], ["compact", (size) => size.compact_proof.mean]]))];
}

function createGrowthTable({ heading, columns, rows }) {
  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  return html("details", {}, html("summary", {}, heading),
    html("div", { class: "scroll" }, html("table", {}, row("th", columns), rows.map((cells) => row("td", cells)))));
}

document.querySelector("main").append(html("section", { id: "growth" },
  html("h2", {}, data.growth.headline),
  [...new Set(data.growth.sizes.map((size) => size.database))].map(createGrowthCharts),
  data.growth.tables.map(createGrowthTable)));
