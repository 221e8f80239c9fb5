// A cluster's card, the list of cards, and a cluster's page, which prints as a brief.

const CLUSTERS_PER_PAGE = 24;
// More names than these would cover each other.
const DOTS_WITH_NAMES = 20;

const clusterTitle = (cluster) => `Cluster ${cluster.id} of ${cluster.collection}`;

function clusterCard(cluster) {
  return element("article", [
    element("h3", clusterLink(clusterTitle(cluster), cluster.collection, cluster.id)),
    bulleted(cluster.summary),
    barChart("Posts", cluster.bars.posts),
  ], { className: cluster.isOvert ? "card overt" : "card" });
}

function clustersPage({ collection }) {
  const { shown, pager } = paged(data.clusters.filter((one) => !collection || one.collection === collection), CLUSTERS_PER_PAGE);
  return [element("h1", "Clusters"), element("p", collectionChoice()), pager, shown.map(clusterCard)];
}

// See clusters.py for the kinds of cell.
function listingCell(cell) {
  if (typeof cell === "number") return cell;
  if (typeof cell === "string") return sentence(cell);
  if ("account" in cell) return accountLink(cell.account);
  if ("url" in cell) return webLink(cell.url);
  return [quotation(data.texts[cell.post]), cell.id && element("small", ["post ", isolated(cell.id)])];
}

function listing(cluster, name) {
  const { title, columns, caption: howToRead } = data.listings[name];
  const rows = cluster.tables[name].map((cells) => cells.map(listingCell));
  const made = section(title, rows.length ? [caption(howToRead), table(columns, rows)] : caption("Nothing stands out."));
  made.id = name;
  return made;
}

function hoursSection(cluster, utc) {
  if (!cluster.hours.some(Boolean)) return null;
  const hoursAhead = data.zones.find(([offset]) => offset === Number(utc))?.[0] ?? 0;
  const zones = data.zones.map(([offset, cities]) => [offset, `UTC${offset < 0 ? "" : "+"}${offset} (${cities})`]);
  return section(
    "Their hours",
    element("p", choice("zone", "Standard time at", zones, hoursAhead, (chosen) => changeAddress({ utc: chosen }))),
    weekChart(cluster.hours, hoursAhead),
  );
}

function networkSection(cluster) {
  const chart = networkChart(cluster);
  const box = element("input", [], { id: "names", type: "checkbox", checked: cluster.dots.length <= DOTS_WITH_NAMES });
  box.onchange = () => chart.classList.toggle("named", box.checked);
  box.onchange();
  const part = cluster.dots.length < cluster.accounts ? `${cluster.dots.length} of its accounts, those of its closest pairs first. ` : "";
  return section(
    "Their network",
    caption(`${part}A line joins an account to those that most often shared something just before or after it. ` +
      "It is thicker for more posts in common. Flagged accounts are red, and each dot opens its account."),
    element("label", [box, " Show names"], { className: "controls" }),
    chart,
  );
}

function clusterPage({ collection, id, utc }) {
  const cluster = data.clusters.find((one) => one.collection === collection && one.id === Number(id));
  if (!cluster) return missingPage("cluster");
  const members = membersOf(cluster);
  // A verdict on the whole never replaces one that was recorded for an account.
  const unmarked = members.filter((row) => !stateOf(row).verdict);
  const { posts, joint_acts: jointActs, accounts_created: created } = cluster.bars;
  const allMembers = pageLink(`All ${withCommas(members.length)} accounts`, { view: "accounts", collection, cluster: id });
  return [
    element("h1", clusterTitle(cluster)),
    element("div", bulleted(cluster.summary), { id: "summary" }),
    element("p", [allMembers, button("Print as a brief", () => print())], { className: "controls" }),
    section("When they acted", barChart("Posts", posts), barChart("Joint acts", jointActs), barChart("Accounts made", created)),
    hoursSection(cluster, utc),
    ["reasons", "traces", "posts", "terms", "amplified", "targeted", "acts"].map((name) => listing(cluster, name)),
    networkSection(cluster),
    listing(cluster, "pairs"),
    section("Its leading accounts", accountTable(members.slice(0, 10))),
    unmarked.length > 0 && verdictButtons(`Your verdict on its ${counted(unmarked.length, "unmarked account")}`, unmarked),
  ];
}
