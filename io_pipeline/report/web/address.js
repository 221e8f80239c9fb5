// All that a page shows follows from its address, so a reload, Back and a copied link give the same page.

const currentAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function hashOf(address) {
  return `#${new URLSearchParams(Object.entries(address).filter(([, value]) => value))}`;
}

const pageLink = (children, address) => element("a", children, { href: hashOf(address) });

function changeAddress(changes) {
  location.hash = hashOf({ ...currentAddress(), ...changes });
}

// Returns the items of the address's page, and buttons for the other pages.
function paged(items, pageSize) {
  const pages = Math.max(1, Math.ceil(items.length / pageSize));
  const page = Math.min(Math.max(parseInt(currentAddress().page) || 1, 1), pages);
  const skipped = (page - 1) * pageSize;
  const shown = items.slice(skipped, skipped + pageSize);
  const range = `${withCommas(skipped + 1)} to ${withCommas(skipped + shown.length)} of ${withCommas(items.length)}`;
  const pager = element("p", [
    button("Previous", () => changeAddress({ page: page - 1 }), { id: "previous", disabled: page === 1 }),
    element("span", items.length ? range : "Nothing matches.", { id: "position" }),
    button("Next", () => changeAddress({ page: page + 1 }), { id: "next", disabled: page === pages }),
  ], { className: "controls" });
  return { shown, pager };
}
