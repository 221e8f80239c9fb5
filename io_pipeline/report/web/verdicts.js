// Verdicts wait in this browser until they are saved as a file for `io-pipeline mark --file`.

const VERDICT_LABELS = { io: "Part of an operation", organic: "A real person", overt: "Coordinated but legitimate", unknown: "No verdict" };
const STORAGE_KEY = `io-pipeline verdicts ${location.pathname}`;
const verdictKey = (row) => JSON.stringify([stateOf(row).platform, accounts.id[row]]);
const recordedVerdict = (row) => stateOf(row).verdict ?? "unknown";
let isStored = true;

// By key: the account's row, the verdict, a note, and the recorded verdict that it replaces.
function storedVerdicts() {
  let stored = {};
  try {
    stored = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? {};
  } catch {
    isStored = false;
  }
  const waiting = new Map();
  for (const row of Object.keys(stored).length ? allRows : []) {
    const entry = stored[verdictKey(row)];
    // One that was recorded since, or overruled, has done its work.
    if (entry?.replaces === recordedVerdict(row)) waiting.set(verdictKey(row), { ...entry, row });
  }
  return waiting;
}

let waitingVerdicts = storedVerdicts();
const verdictOf = (row) => waitingVerdicts.get(verdictKey(row))?.verdict ?? recordedVerdict(row);

function storeVerdicts() {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(Object.fromEntries(waitingVerdicts)));
  } catch {
    isStored = false;
  }
}

function giveVerdict(rows, verdict, note) {
  for (const row of rows) {
    const replaces = recordedVerdict(row);
    if (verdict === replaces) waitingVerdicts.delete(verdictKey(row));
    else waitingVerdicts.set(verdictKey(row), { row, verdict, note, replaces });
  }
  storeVerdicts();
}

function verdictButtons(legend, rows) {
  const given = new Set(rows.map(verdictOf));
  const note = element("input", [], { id: "note", placeholder: "Why (optional)", ariaLabel: "Why", dir: "auto" });
  const entries = rows.map((row) => waitingVerdicts.get(verdictKey(row))).filter(Boolean);
  note.value = entries.length === rows.length ? entries[0].note : "";
  note.oninput = () => {
    for (const entry of entries) entry.note = note.value;
    storeVerdicts();
  };
  const buttons = Object.entries(VERDICT_LABELS).map(([verdict, label]) => {
    const onclick = () => {
      giveVerdict(rows, verdict, note.value);
      showPage();
    };
    return button(label, onclick, { id: `verdict-${verdict}`, ariaPressed: given.size === 1 && given.has(verdict) });
  });
  const reminder = entries.length > 0 && pageLink("Not recorded yet: save your verdicts", { view: "verdicts" });
  return element("fieldset", [element("legend", legend), buttons, note, reminder], { className: "controls" });
}

// With the apostrophe that keeps a spreadsheet from running a cell, and that `mark` takes off.
const csvCell = (text) => `"${text.replace(/^(?=\s*[=+@-])/, "'").replaceAll('"', '""')}"`;

function saveVerdicts() {
  const rows = [...waitingVerdicts.values()].map(({ row, verdict, note }) => [accounts.id[row], stateOf(row).platform, verdict, note]);
  const lines = [["account_id", "platform", "verdict", "note"], ...rows].map((cells) => `${cells.map(csvCell).join(",")}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  element("a", [], { href, download: "report-verdicts.csv" }).click();
}

function discardVerdicts() {
  if (!confirm(`Discard ${counted(waitingVerdicts.size, "verdict")}?`)) return;
  waitingVerdicts.clear();
  storeVerdicts();
  showPage();
}

function verdictsPage() {
  const title = element("h1", "Your verdicts");
  if (!waitingVerdicts.size) return [title, element("p", "None is waiting. Each account and each cluster has buttons to give one.")];
  const { shown, pager } = paged([...waitingVerdicts.values()], 100);
  return [
    title,
    element("p", `They count once they are recorded. Until then they are kept ${isStored ? "in this browser" : "only while this page is open"}.`),
    element("p", [button("Save as a file", saveVerdicts, { id: "save" }), button("Discard", discardVerdicts, { id: "discard" })], { className: "controls" }),
    element("pre", "io-pipeline mark --file report-verdicts.csv\nio-pipeline run scores\nio-pipeline report"),
    table(["account", "verdict", "why"], shown.map(({ row, verdict, note }) => [accountLink(row), VERDICT_LABELS[verdict], isolated(note)])),
    pager,
  ];
}
