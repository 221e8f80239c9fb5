// An account's page: why it scores as it does, with whom it acts, and the posts that show it.

const TIES_SHOWN = 12;

function postBy(row, [time, text, postId]) {
  const heading = caption([accountLink(row), `, ${time} UTC`, postId && [", post ", isolated(postId)]]);
  return element("div", [heading, quotation(data.texts[text])], { className: "post" });
}

function pairedPosts(row, [other, kind, gapSeconds, url, own, theirs]) {
  const posts = [postBy(row, own), postBy(other, theirs)];
  const gap = gapSeconds ? `${counted(Math.abs(gapSeconds), "second")} apart` : "at the same time";
  const act = kind === "reply" ? "Replies to the same post" : `The same ${kind}`;
  const heading = element("p", [element("strong", `${act}, ${gap}`), url && [": ", webLink(url)]]);
  return element("article", [heading, gapSeconds < 0 ? posts.reverse() : posts], { className: "pair" });
}

function tiesSection(ties) {
  const rows = ties.map(([other, count, within, expected]) => [accountLink(other), count, within, expected, standingOf(other)]);
  const columns = ["with", "things that both shared", "within", "by chance", "its status"];
  const more = rows.slice(TIES_SHOWN);
  return section(
    "Its ties",
    caption("Accounts that share the same things as it does, soon before or after, far more often than chance explains. " +
      "A row counts only the kinds of thing that its test looks at."),
    table(columns, rows.slice(0, TIES_SHOWN)),
    more.length > 0 && element("details", [element("summary", `${withCommas(more.length)} more`), table(columns, more)]),
  );
}

function partnersSection(partners) {
  return section(
    "Closest to it in its cluster",
    caption("By the posts in which both have the same link, repost, text or post replied to. This is no test."),
    table(["account", "posts in common"], partners.map(([other, count]) => [accountLink(other), count])),
  );
}

function detailSections(row, { reasons, ties, partners, pairs, latest }) {
  return [
    section("Why it scores as it does", bulleted(reasons.map((text) => data.texts[text]))),
    ties && tiesSection(ties),
    partners && partnersSection(partners),
    pairs && section("Paired posts", caption("The closest few, in order of time."), pairs.map((pair) => pairedPosts(row, pair))),
    latest && section("Its latest posts", latest.map((post) => postBy(row, post))),
  ];
}

function profileOf(row, { created, followers, description }) {
  const state = stateOf(row);
  return [
    element("p", [
      "The account ", isolated(accounts.id[row]), ` on ${state.platform} has ${counted(accounts.posts[row], "post")} in ${state.campaign}. `,
      created && `It was made on ${created}. `,
      followers !== undefined && `It has ${counted(followers, "follower")}.`,
    ]),
    description !== undefined && quotation(data.texts[description]),
    element("p", [
      `Rank ${withCommas(accounts.rank[row])}, score ${accounts.score[row].toFixed(3)}, `, standingOf(row), changeOf(row),
      accounts.cluster[row] > 0 && [", in ", ownClusterLink(row)], ".",
      state.known_as && ` It is already known, as ${state.known_as}.`,
    ]),
    state.withheld && element("p", `A flag is withheld. ${state.withheld}`, { className: "warning" }),
  ];
}

function accountPage({ collection, platform, id }) {
  const row = rowsOf(platform, id).find((one) => stateOf(one).campaign === collection);
  if (row === undefined) return missingPage("account");
  const details = data.details[row];
  const absence = "This file has no room for this account's reasons and posts. ";
  return [
    element("h1", isolated(nameOf(row))),
    profileOf(row, details ?? {}),
    verdictButtons("Your verdict", [row]),
    details && detailSections(row, details),
    element("p", [!details && absence, "For more, run ", element("code", "io-pipeline explain"), " with its id."], { className: details ? "caption" : "warning" }),
  ];
}
