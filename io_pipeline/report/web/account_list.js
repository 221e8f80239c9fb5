// The table of accounts, and the page that searches, filters and sorts it.

const ACCOUNTS_PER_PAGE = 25;
// For each column: what a row is sorted by, and what it shows.
const ACCOUNT_COLUMNS = new Map([
  ["rank", { value: (row) => accounts.rank[row] }],
  ["account", { value: (row) => nameOf(row).toLowerCase(), cell: accountLink }],
  ["collection", { value: (row) => `${stateOf(row).campaign} (${stateOf(row).platform})` }],
  ["score", { value: (row) => accounts.score[row], cell: (row) => accounts.score[row].toFixed(3) }],
  ["status", { value: (row) => !stateOf(row).flagged, cell: (row) => [standingOf(row), changeOf(row)] }],
  ["posts", { value: (row) => accounts.posts[row] }],
  ["cluster", { value: (row) => accounts.cluster[row] || Infinity, cell: ownClusterLink }],
]);

const changeOf = (row) => (row in data.changes ? ` (${data.changes[row]})` : "");

function ownClusterLink(row) {
  const id = accounts.cluster[row];
  return id ? clusterLink(`cluster ${id}`, stateOf(row).campaign, id) : "";
}

function accountTable(rows) {
  const columns = [...ACCOUNT_COLUMNS.values()];
  const cells = rows.map((row) => columns.map(({ value, cell }) => (cell ?? value)(row)));
  const made = table([...ACCOUNT_COLUMNS.keys()], cells);
  for (const line of made.tBodies[0].rows) line.className = "account";
  return made;
}

const folded = (text) => text.normalize("NFC").toLowerCase();
let searchedTexts;

function matchingRows({ q = "", collection, cluster, flagged, changed }) {
  const words = folded(q.trim().replace(/^(@+|\/?u\/)/i, ""));
  if (words) searchedTexts ??= allRows.map((row) => folded(`${accounts.id[row]}\n${accounts.name[row]}`));
  return allRows.filter((row) =>
    (!collection || stateOf(row).campaign === collection) &&
    (!cluster || accounts.cluster[row] === Number(cluster)) &&
    (!flagged || stateOf(row).flagged) &&
    (!changed || row in data.changes) &&
    (!words || searchedTexts[row].includes(words)));
}

function sortedRows(rows, column, isDescending) {
  const values = allRows.map(ACCOUNT_COLUMNS.get(column).value);
  const direction = isDescending ? -1 : 1;
  return rows.sort((a, b) => direction * ((values[a] > values[b]) - (values[a] < values[b])));
}

function accountResults() {
  const address = currentAddress();
  const column = ACCOUNT_COLUMNS.has(address.sort) ? address.sort : "rank";
  const { shown, pager } = paged(sortedRows(matchingRows(address), column, address.descending), ACCOUNTS_PER_PAGE);
  const made = accountTable(shown);
  made.classList.add("sortable");
  for (const head of made.tHead.rows[0].cells) {
    const name = head.textContent;
    const descending = name === column && !address.descending ? "yes" : "";
    head.replaceChildren(button(name, () => changeAddress({ sort: name, descending, page: "" }), { id: `sort-${name}` }));
    if (name === column) head.ariaSort = address.descending ? "descending" : "ascending";
  }
  return [pager, made];
}

function filterBox(name, label) {
  const box = element("input", [], { id: name, type: "checkbox", checked: Boolean(currentAddress()[name]) });
  box.onchange = () => changeAddress({ [name]: box.checked ? "yes" : "", page: "" });
  return element("label", [box, ` ${label}`]);
}

function accountsPage({ q = "", cluster }) {
  const results = element("div", accountResults());
  const hint = "An id or a name";
  const search = element("input", [], { id: "search", type: "search", value: q, placeholder: hint, ariaLabel: hint, dir: "auto" });
  search.oninput = () => {
    // Back leaves the search, and does not take it back letter by letter.
    history.replaceState(null, "", hashOf({ ...currentAddress(), q: search.value, page: "" }));
    results.replaceChildren(...accountResults());
  };
  const filters = [
    search,
    collectionChoice(),
    filterBox("flagged", "Flagged only"),
    Object.keys(data.changes).length > 0 && filterBox("changed", "Changed only"),
    cluster && button(`Cluster ${cluster} only ✕`, () => changeAddress({ cluster: "", page: "" }), { id: "any-cluster" }),
  ];
  return [element("h1", "Accounts"), element("p", filters, { className: "controls" }), results];
}
