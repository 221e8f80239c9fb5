// Bars by date, hours by weekday, and a network.

const DAY_MS = 86_400_000;
const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const DATES_ON_AXIS = 4;

function barChart(title, bars) {
  if (!bars) return null;
  const dateOf = (place) => new Date(Date.parse(bars.first) + place * bars.days * DAY_MS).toISOString().slice(0, 10);
  const most = Math.max(...bars.counts);
  // The leftmost bar of each stretch of the axis has its date below it.
  const stretch = Math.ceil(bars.counts.length / DATES_ON_AXIS);
  const columns = bars.counts.map((count, place) => {
    const bar = element("div", [], { className: count ? "bar" : "" });
    bar.style.height = `${(100 * count) / most}%`;
    const date = place % stretch === 0 && element("span", dateOf(place));
    return element("div", [bar, date], { title: `${dateOf(place)}: ${withCommas(count)}` });
  });
  const peak = `${bars.days === 1 ? "on" : "from"} ${dateOf(bars.counts.indexOf(most))}`;
  const strays = ["earlier", "later"].filter((side) => bars[side]).map((side) => `${withCommas(bars[side])} ${side}`);
  return element("figure", [
    element("figcaption", [
      element("strong", `${title} by ${bars.unit}`),
      `. Peak: ${withCommas(most)}, ${peak}.`,
      strays.length > 0 && ` Not drawn: ${strays.join(" and ")}.`,
    ]),
    element("div", columns, { className: "bars", role: "img", ariaLabel: title }),
  ]);
}

// `hours` has the counts of a week from Monday 00:00 UTC.
function weekChart(hours, hoursAhead) {
  const most = Math.max(...hours, 1);
  const wholeHours = Math.floor(hoursAhead);
  const minutes = hoursAhead === wholeHours ? "00" : "30";
  const dayHours = [...Array(24).keys()];
  const cells = WEEKDAYS.map((weekday, day) => [
    element("span", weekday),
    dayHours.map((hour) => {
      const count = hours.at((24 * day + hour - wholeHours) % hours.length);
      const cell = element("div", [], { title: `${weekday} ${hour}:${minutes}: ${counted(count, "post")}` });
      cell.style.background = `color-mix(in srgb, var(--accent) ${(100 * count) / most}%, var(--shade))`;
      return cell;
    }),
  ]);
  const axis = [0, 6, 12, 18].map((hour) => element("span", `${hour}:${minutes}`, { className: "hour" }));
  return element("figure", [
    element("figcaption", [element("strong", "Posts by weekday and hour"), `. The darkest has ${withCommas(most)}.`]),
    element("div", [cells, element("span"), axis], { className: "week", role: "img", ariaLabel: "Posts by hour" }),
  ]);
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Coordinates run from 0 to 1000.
function networkChart({ dots, lines }) {
  const most = Math.max(...lines.map(([, , count]) => count));
  const strokes = lines.map(([first, second, count]) => {
    const [, x1, y1] = dots[first];
    const [, x2, y2] = dots[second];
    return shape("line", { x1, y1, x2, y2, "stroke-width": 2 + (8 * count) / most });
  });
  const marks = dots.map(([row, x, y]) => {
    const name = withoutOverrides(nameOf(row));
    return shape(
      "a",
      { href: hashOf(accountAddress(row)), class: stateOf(row).flagged ? "flagged" : "" },
      shape("title", {}, name),
      shape("circle", { cx: x, cy: y, r: 13 }),
      shape("text", { x, y: y - 20 }, name.length > 20 ? `${[...name].slice(0, 19).join("")}…` : name),
    );
  });
  return shape("svg", { viewBox: "-130 -55 1260 1085", class: "network" }, ...strokes, ...marks);
}
