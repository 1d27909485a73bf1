
// The details under a function's row. They are built on demand, to keep the page fast.

function createTable(title, columns, rows) {
  const cells = (tag, texts) => html("tr", {}, texts.map((text, index) => html(tag, index ? {} : { class: "text" }, text)));
  const table = html("table", {}, cells("th", columns), rows.map((row) => cells("td", row)));
  return rows.length > 0 && html("div", {}, html("h3", {}, title), html("div", { class: "tall" }, table));
}

function formatFormula(version, metric) {
  const { base, slopes } = version.formula[metric];
  return [formatValue(metric, base), ...Object.entries(slopes).map(([name, slope]) => `${formatValue(metric, slope)} × ${name}`)].join(" + ");
}

function createCharts(versions, main, metric) {
  const axes = main.parameters.map((_, index) => index);
  const lines = (axes.length ? axes : [-1]).map((axis) => createLineChart(versions, main, metric, axis));
  // With more than two components, the heat map shows the two with the largest effect.
  const top = getMaxPoint(main);
  const without = (axis) => evaluateFormula(main, metric, top.with(axis, getRange(main.parameters[axis])[0]));
  const [first, second] = axes.toSorted((a, b) => without(a) - without(b));
  return second == null ? lines : [...lines, createHeatMap(main, metric, first, second)];
}

function createPercentileTable(version) {
  const formatPoint = (point) => version.parameters.map(({ name }, index) => `${name} = ${point.at[index]}`).join(", ") || "all";
  const row = (point) => [
    formatPoint(point), point.taken, ...point.percentiles.map((nanos) => formatValue("time", nanos * 1000)),
    formatValue("time", evaluateFormula(version, "time", point.at)),
  ];
  const timed = version.points.filter((point) => point.taken > 0).reverse();
  return createTable("Time of all samples, including contended ones", ["Point", "Samples", "p50", "p90", "p95", "p99", "Charged"], timed.map(row));
}

function createFormulaPanels(row) {
  const versions = [["old", row.old], ["new", row.new]].filter(([, version]) => version);
  const main = row.new ?? row.old;
  const drawn = html("div", { class: "panels" }, createCharts(versions, main, "time"));
  const choice = html("select", { "aria-label": "What to draw" }, METRICS.map((metric) => html("option", {}, metric)));
  choice.addEventListener("change", () => drawn.replaceChildren(...createCharts(versions, main, choice.value)));
  const change = (metric) => (data.compared ? [row.changes.find((c) => c.metric === metric)?.text ?? ""] : []);
  const formulas = METRICS.map((metric) => [metric, ...versions.map(([, version]) => formatFormula(version, metric)), ...change(metric)]);
  const legend = main.points.length
    ? " Lines are formulas, dots measurements, faint dots single samples."
    : " Lines are formulas. Only raw results hold samples to draw.";
  return [
    html("p", {}, choice, versions.map(([kind]) => html("span", { class: `key ${kind}` }, kind === "old" ? "╌ old" : "━ new")),
      html("span", { class: "key muted" }, legend)),
    drawn,
    html("div", { class: "panels" },
      createTable("Formula", ["", ...versions.map(([kind]) => kind), ...(data.compared ? ["worst change, with the database"] : [])], formulas),
      createTable("Storage", ["Item", "Reads", "Writes"], row.storage.map((item) => [item.name, item.reads, item.writes])),
      createPercentileTable(main)),
  ];
}

function createDetails(row) {
  return [
    row.findings.map((finding) => html("p", { class: "bad" }, finding)),
    row.warnings.map((warning) => html("p", { class: "warn" }, `Warning: ${warning}`)),
    row.cause ? html("p", {}, `Changed: ${row.cause}`) : null,
    row.reason && html("p", {}, `Not evaluated: ${row.reason}`),
    row.labels.includes("Weight::MAX") && html("p", {}, "Weight::MAX: the call is disabled on purpose."),
    (row.new ?? row.old) && createFormulaPanels(row),
    row.cpu && html("p", { class: "note" }, `Measured on ${row.cpu}`),
  ];
}
