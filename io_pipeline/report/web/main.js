// Shows the page that the address names. Without one, that is the front page, which page.html holds.

const PAGES = new Map([
  ["accounts", accountsPage],
  ["account", accountPage],
  ["clusters", clustersPage],
  ["cluster", clusterPage],
  ["verdicts", verdictsPage],
]);
const CARDS_IN_FRONT = 3;
const ACCOUNTS_IN_FRONT = 10;

function fillFrontPage() {
  for (const place of document.querySelectorAll("[data-collection]")) {
    const collection = place.dataset.collection;
    const clusters = data.clusters.filter((one) => one.collection === collection);
    const rows = matchingRows({ collection });
    place.append(element("div", [
      clusters.slice(0, CARDS_IN_FRONT).map(clusterCard),
      clusters.length > CARDS_IN_FRONT && element("p", pageLink(`All ${withCommas(clusters.length)} clusters`, { view: "clusters", collection })),
      element("h3", `The leading accounts of ${collection}`),
      accountTable(rows.slice(0, ACCOUNTS_IN_FRONT)),
      element("p", pageLink(`All ${counted(rows.length, "account")}`, { view: "accounts", collection })),
    ]));
  }
}

function showPage() {
  const address = currentAddress();
  const draw = PAGES.get(address.view);
  const focused = document.activeElement.id;
  byId("front").hidden = Boolean(draw);
  byId("page").replaceChildren(element("div", draw ? draw(address) : []));
  if (focused) byId(focused)?.focus({ preventScroll: true });
  byId("verdict-count").textContent = waitingVerdicts.size ? ` (${withCommas(waitingVerdicts.size)})` : "";
  document.title = draw ? `${byId("page").querySelector("h1").textContent} · io-pipeline report` : "io-pipeline report";
}

// By address, for Back.
const scrollPlaces = new Map();

function follow({ oldURL, newURL }) {
  const before = new URLSearchParams(new URL(oldURL).hash.slice(1));
  const address = currentAddress();
  const isSamePage = ["view", "id", "page"].every((name) => before.get(name) === (address[name] ?? null));
  const place = scrollY;
  scrollPlaces.set(oldURL, place);
  showPage();
  if (address.section) byId(address.section)?.scrollIntoView();
  else scrollTo(0, isSamePage && address.view ? place : scrollPlaces.get(newURL) ?? 0);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", follow);
// Another tab has given a verdict.
addEventListener("storage", () => {
  waitingVerdicts = storedVerdicts();
  showPage();
});
fillFrontPage();
follow({ oldURL: location.href, newURL: location.href });
