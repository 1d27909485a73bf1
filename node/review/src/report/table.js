
// The table of functions: its columns, sorting and search.

const SEVERITY_CLASSES = { failed: "bad", "too heavy": "bad", "under-charges": "bad", changed: "bad", inconclusive: "warn", added: "warn", removed: "warn", "minor change": "warn", warning: "warn" };
const table = document.getElementById("functions");
const search = document.getElementById("search");
let onlyFlag = null;

function evaluateAtMaximum(row, metric) {
  if (!row.new) return null;
  const at = (metric) => evaluateFormula(row.new, metric, getMaxPoint(row.new));
  return metric === "time" ? at("time") + at("reads") * data.db.read + at("writes") * data.db.write : at(metric);
}

const createNumericColumn = (title, value, format) => ({ title, value, cell: (row) => (value(row) == null ? "" : format(value(row), row)) });
const createMetricColumn = (title, metric) => createNumericColumn(title, (row) => evaluateAtMaximum(row, metric), (value) => formatValue(metric, value));
const createPercentColumn = (title, value) => createNumericColumn(title, value, (percent) => `${percent.toFixed(1)}%`);

function createChangeColumn(title, metric) {
  const change = (row) => row.changes.find((change) => change.metric === metric);
  return createNumericColumn(title, (row) => change(row) && (change(row).percent ?? Number.MAX_VALUE), (percent, row) =>
    html("span", { class: change(row).noise ? "muted" : "", title: change(row).text },
      change(row).percent == null ? "from 0" : `${change(row).noise && !row.labels.includes("inconclusive") ? "noise " : ""}${percent > 0 ? "+" : ""}${percent.toFixed(1)}%`));
}

const flag = (tag, label, text) => html(tag, { class: `flag ${SEVERITY_CLASSES[label] ?? ""}` }, text);
const getSeverity = (row) => (row.labels[0] in SEVERITY_CLASSES ? Object.keys(SEVERITY_CLASSES).reverse().indexOf(row.labels[0]) : null);

const columns = [
  {
    title: "Function", isText: true, value: (row) => `${row.module}::${row.name}`,
    cell: (row) => html("button", { "aria-expanded": false }, html("span", { class: "module" }, `${row.module}::`), html("wbr", {}), row.name),
  },
  { title: "Flags", isText: true, value: getSeverity, cell: (row) => row.labels.map((label) => flag("span", label, label)) },
  createMetricColumn("Time", "time"),
  data.rows.some((row) => row.uncertainty != null) && createPercentColumn("±", (row) => (row.uncertainty == null ? null : row.uncertainty * 100)),
  data.compared && createChangeColumn("Δ time", "time"),
  createMetricColumn("Reads", "reads"),
  createMetricColumn("Writes", "writes"),
  createMetricColumn("Proof", "proof"),
  data.compared && createChangeColumn("Δ proof", "proof"),
  data.limited && createPercentColumn("Time / limit", (row) => row.share?.[0]),
  data.limited && createPercentColumn("Proof / limit", (row) => row.share?.[1]),
  data.limited && createNumericColumn("Room for length", (row) => row.length_room, (bytes) => formatValue("proof", bytes)),
].filter(Boolean);
const getCellAttributes = (column) => (column.isText ? { class: "text" } : {});

const entries = data.rows.map((row) => {
  const line = html("tr", { class: "row" }, columns.map((column) => html("td", getCellAttributes(column), column.cell(row))));
  const words = [columns[0].value(row), ...row.labels, ...row.storage.map((item) => item.name)].join(" ").toLowerCase();
  const entry = { row, line, words, open: null };
  line.addEventListener("click", () => {
    entry.open?.remove();
    entry.open = entry.open ? null : html("tr", { class: "details" }, html("td", { class: "text", colspan: columns.length }, createDetails(row)));
    line.querySelector("button").setAttribute("aria-expanded", entry.open != null);
    if (entry.open) line.after(entry.open);
  });
  return entry;
});

function renderRows() {
  const searchTerms = search.value.toLowerCase().split(/\s+/);
  const shown = entries.filter(({ row, words }) =>
    searchTerms.every((word) => words.includes(word)) && (onlyFlag == null || row.labels.includes(onlyFlag)));
  table.tBodies[0].replaceChildren(...shown.flatMap(({ line, open }) => (open ? [line, open] : [line])));
  document.getElementById("count").textContent = `${shown.length} of ${entries.length}`;
}

// Rows without a value sort last, in either direction.
function sortBy(column) {
  const current = column.header.getAttribute("aria-sort");
  const ascending = current ? current === "descending" : column === columns[0];
  columns.forEach((other) => other.header.removeAttribute("aria-sort"));
  column.header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  entries.forEach((entry) => (entry.key = column.value(entry.row)));
  entries.sort(({ key: a }, { key: b }) => (a == null) - (b == null) || ((a > b) - (a < b)) * (ascending ? 1 : -1));
  renderRows();
}

for (const column of columns) {
  column.header = html("th", getCellAttributes(column), html("button", {}, column.title));
  column.header.addEventListener("click", () => sortBy(column));
}
table.tHead.append(html("tr", {}, columns.map((column) => column.header)));

const allLabels = data.rows.flatMap((row) => row.labels);
const filters = [...new Set([...Object.keys(SEVERITY_CLASSES), ...allLabels])].filter((label) => allLabels.includes(label)).map((label) => {
  const button = flag("button", label, `${label} ${allLabels.filter((other) => other === label).length}`);
  button.addEventListener("click", () => {
    onlyFlag = onlyFlag === label ? null : label;
    filters.forEach((other) => other.setAttribute("aria-pressed", other === button && onlyFlag != null));
    renderRows();
  });
  return button;
});
document.getElementById("flags").append(...filters);
search.addEventListener("input", renderRows);
sortBy(columns[1]);
