// What page.py wrote. An account is known by its row, and a text by its place in `data.texts`.

const data = JSON.parse(byId("report-data").textContent);
const accounts = data.accounts;
const allRows = [...accounts.id.keys()];
const collections = [...new Set(accounts.states.map((state) => state.campaign))];

// Its campaign, platform, flag, verdict and method.
const stateOf = (row) => accounts.states[accounts.state[row]];

function rowsOf(platform, id) {
  return allRows.filter((row) => accounts.id[row] === id && stateOf(row).platform === platform);
}

function membersOf(cluster) {
  return allRows.filter((row) => accounts.cluster[row] === cluster.id && stateOf(row).campaign === cluster.collection);
}

const nameOf = (row) => accounts.name[row] || accounts.id[row];

function accountAddress(row) {
  const { campaign, platform } = stateOf(row);
  return { view: "account", collection: campaign, platform, id: accounts.id[row] };
}

const accountLink = (row) => pageLink(isolated(nameOf(row)), accountAddress(row));
const clusterLink = (label, collection, id) => pageLink(label, { view: "cluster", collection, id });

function standingOf(row) {
  const state = stateOf(row);
  if (state.verdict) return element("span", `marked ${state.verdict}`, { className: state.flagged ? "flagged" : "" });
  if (state.flagged) return element("span", "flagged", { className: "flagged" });
  return state.withheld ? "flag withheld" : "not flagged";
}

function collectionChoice() {
  if (collections.length < 2) return null;
  const options = [["", "all"], ...collections.map((name) => [name, name])];
  const onChoice = (collection) => changeAddress({ collection, cluster: "", page: "" });
  return choice("collection", "Collection", options, currentAddress().collection ?? "", onChoice);
}

function missingPage(what) {
  return [element("h1", `This report has no such ${what}`), element("p", "The address may be from another report.")];
}
