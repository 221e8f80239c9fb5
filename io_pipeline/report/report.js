"use strict";
// Everything that came from a dump enters the page as a text node, never as markup.
const data = JSON.parse(document.getElementById("account-data").textContent);
const [RANK, ID, NAME, PLACE, SCORE, FLAGGED, POSTS, CLUSTER, NOTE] = Array(9).keys();
const COLUMNS = { rank: RANK, account: ID, name: NAME, collection: PLACE, score: SCORE, flagged: FLAGGED, posts: POSTS, cluster: CLUSTER };
const PAGE_ROWS = 25;
const state = { column: RANK, direction: 1, page: 0, cluster: null, shown: [] };
const byId = (id) => document.getElementById(id);

function element(tag, children, properties = {}) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...[children].flat().filter((child) => child !== null));
  return node;
}

// A canonical URL has no scheme, so a link is https or it is no link.
function link(url) {
  if (!/^[\p{L}\p{N}_.-]+\.[\p{L}\p{N}-]+(:\d+)?([/?#]|$)/u.test(url ?? "")) return url;
  return element("a", url, { href: `https://${url}`, rel: "noopener noreferrer", target: "_blank" });
}

function evidence(number) {
  const row = data.rows[number];
  const details = data.details[number] ?? { reasons: null, ties: [], posts: [] };
  const parts = [element("p", element("strong", data.notes[row[NOTE]]))];
  if (details.reasons) {
    const reasons = details.reasons.length ? details.reasons : ["Nothing sets it apart."];
    parts.push(element("ul", reasons.map((reason) => element("li", reason))));
  }
  for (const [other, count, seconds, expected, shares] of details.ties) {
    const chance = Number(expected.toPrecision(2));
    parts.push(element("h3", `With ${other}: ${count} co-shares within ${seconds} s, where chance gives ${chance}`));
    for (const [time, kind, gap, url, text, otherText] of shares) {
      const when = `${Math.abs(gap)} s ${gap < 0 ? "before" : "after"} it`;
      parts.push(element("p", [`${time} UTC, same ${kind}; the other account posted ${when} `, link(url)], { className: "notes" }));
      parts.push(element("blockquote", text), element("blockquote", otherText));
    }
  }
  if (details.posts.length) parts.push(element("h3", "Latest posts"));
  for (const [time, text] of details.posts) {
    parts.push(element("p", `${time} UTC`, { className: "notes" }), element("blockquote", text));
  }
  parts.push(element("p", "For more, run io-pipeline explain with this account's id.", { className: "notes" }));
  return element("tr", element("td", parts, { colSpan: Object.keys(COLUMNS).length }), { className: "evidence" });
}

function accountRow(number) {
  const row = data.rows[number];
  const flag = row[FLAGGED] ? element("span", "flagged", { className: "flagged" }) : data.notes[row[NOTE]] ? "see note" : "";
  const cells = [row[RANK], row[ID], row[NAME], data.places[row[PLACE]], row[SCORE].toFixed(3), flag, row[POSTS], row[CLUSTER]];
  const line = element("tr", cells.map((cell) => element("td", cell)), { className: "account", tabIndex: 0 });
  line.onclick = () => (line.nextSibling?.className === "evidence" ? line.nextSibling.remove() : line.after(evidence(number)));
  line.onkeydown = (event) => event.key === "Enter" && line.click();
  return line;
}

function turnTo(page) {
  const total = state.shown.length;
  const first = (state.page = page) * PAGE_ROWS;
  const last = Math.min(first + PAGE_ROWS, total);
  byId("accounts").tBodies[0].replaceChildren(...state.shown.slice(first, last).map(accountRow));
  const within = state.cluster ? ` in cluster ${state.cluster.number}` : "";
  byId("position").textContent = `${Math.min(first + 1, total)} to ${last} of ${total.toLocaleString("en")}${within}`;
  byId("previous").disabled = first === 0;
  byId("next").disabled = last === total;
}

function select() {
  const { rows, places } = data;
  const { column, direction, cluster } = state;
  const [text, onlyFlagged] = [byId("search").value.trim().toLowerCase(), byId("only-flagged").checked];
  const isShown = (row) =>
    (!onlyFlagged || row[FLAGGED]) &&
    (!cluster || (row[CLUSTER] === cluster.number && places[row[PLACE]].startsWith(`${cluster.campaign} `))) &&
    (!text || `${row[ID]} ${row[NAME] ?? ""}`.toLowerCase().includes(text));
  state.shown = [...rows.keys()].filter((number) => isShown(rows[number])).sort((a, b) => {
    const [x, y] = [rows[a][column], rows[b][column]];
    return (x === null) - (y === null) || direction * ((x > y) - (x < y));
  });
  Object.values(COLUMNS).forEach((one, place) => {
    const order = one !== column ? "none" : direction > 0 ? "ascending" : "descending";
    byId("accounts").tHead.rows[0].cells[place].setAttribute("aria-sort", order);
  });
  turnTo(0);
}

for (const span of document.querySelectorAll("span.link")) span.replaceChildren(link(span.textContent));
if (data) {
  for (const [name, column] of Object.entries(COLUMNS)) {
    const onclick = () => {
      state.direction = state.column === column ? -state.direction : 1;
      state.column = column;
      select();
    };
    byId("accounts").tHead.rows[0].append(element("th", element("button", name), { onclick }));
  }
  for (const button of document.querySelectorAll("button[data-cluster]")) {
    button.onclick = () => {
      state.cluster = { campaign: button.dataset.campaign, number: Number(button.dataset.cluster) };
      byId("search").value = "";
      select();
      byId("search").scrollIntoView();
    };
  }
  byId("search").oninput = byId("only-flagged").onchange = () => {
    state.cluster = null;
    select();
  };
  byId("previous").onclick = () => turnTo(state.page - 1);
  byId("next").onclick = () => turnTo(state.page + 1);
  select();
}
