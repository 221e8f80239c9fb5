// Pieces of pages. What came from a dump enters them as a text node, never as markup.

const byId = (id) => document.getElementById(id);
const withCommas = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${withCommas(number)} ${noun}${number === 1 ? "" : "s"}`;

// A child that is null, undefined or false is left out.
function element(tag, children = [], properties = {}) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...[children].flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

const caption = (children) => element("p", children, { className: "caption" });
const section = (title, ...children) => element("section", [element("h2", title), children]);
const button = (label, onclick, properties = {}) => element("button", label, { onclick, ...properties });

// These can make one name read as another, so they are spelled out.
function withoutOverrides(text) {
  return text.replace(/[\u202d\u202e]/g, (mark) => `[U+${mark.codePointAt(0).toString(16).toUpperCase()}]`);
}

const RIGHT_TO_LEFT = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc]";
// Names, links and the mark of a cut, which read from the left in any language.
const NOT_PROSE = /((?:^RT )?@[\w+/=]+:?|https?:\/\/\S+|\[… [\d,]+ more characters\]$)/;

// A browser would go by the first letter, and an Arabic repost begins with RT.
function directionOf(text) {
  const prose = text.split(NOT_PROSE).filter((_, place) => place % 2 === 0).join("");
  const rightToLeft = prose.match(new RegExp(RIGHT_TO_LEFT, "g")) ?? [];
  const letters = prose.match(/\p{L}/gu) ?? [];
  return 2 * rightToLeft.length > letters.length ? "rtl" : "ltr";
}

// In its own direction, which does not spread to what stands around it.
function inOwnDirection(tag, text) {
  const dir = directionOf(text);
  // The marks of isolation could end this element's own.
  const shown = withoutOverrides(text).replace(/[\u2066-\u2069]/g, "");
  if (dir === "ltr") return element(tag, shown, { dir });
  const parts = shown.split(NOT_PROSE).map((part, place) => (place % 2 ? element("bdi", part, { dir: "ltr" }) : part));
  return element(tag, parts, { dir });
}

const isolated = (text) => inOwnDirection("bdi", text);
const quotation = (text) => inOwnDirection("blockquote", text);

const FOREIGN_PART = new RegExp(`((?<=“)[^”]+|#?${RIGHT_TO_LEFT}(?:[^a-zA-Z“”(),;]*${RIGHT_TO_LEFT})?)`);

// English with users' words in it. An Arabic name would otherwise change places with the number after it.
function sentence(text) {
  return text.split(FOREIGN_PART).map((part, place) => (place % 2 ? isolated(part) : withoutOverrides(part)));
}

const bulleted = (sentences) => element("ul", sentences.map((one) => element("li", sentence(one))));

// A canonical URL has no scheme, so a link is https or it is no link.
function webLink(url) {
  if (!/^[\p{L}\p{N}_.-]+\.[\p{L}\p{N}-]+(:\d+)?([/?#]|$)/u.test(url)) return isolated(url);
  return element("a", withoutOverrides(url), { dir: "ltr", href: `https://${url}`, rel: "noopener noreferrer", target: "_blank" });
}

// On a phone each row is a block, and each cell shows its column's name.
function table(columns, rows) {
  const head = element("tr", columns.map((name) => element("th", name, { scope: "col" })));
  const body = rows.map((cells) => element("tr", cells.map((content, place) => {
    const isNumber = typeof content === "number";
    const cell = element("td", isNumber ? withCommas(content) : content);
    cell.dataset.column = columns[place];
    head.cells[place].classList.toggle("number", isNumber);
    cell.classList.toggle("number", isNumber);
    return cell;
  })));
  return element("table", [element("thead", head), element("tbody", body)], { className: "stacked" });
}

// `options` has a value and a label for each.
function choice(id, label, options, value, onChoice) {
  const select = element("select", options.map(([own, text]) => new Option(text, own)), { id });
  select.value = value;
  select.onchange = () => onChoice(select.value);
  return element("label", [`${label} `, select]);
}
