const table = /** @type {HTMLTableElement} */ (document.getElementById("rows"));
if (table) {
  const rows = [...table.tBodies[0].rows];
  const headings = [...table.tHead.rows[0].cells];
  const form = /** @type {HTMLFormElement} */ (document.querySelector(".filters"));
  const { find, conclusion, verdict } = form;
  const texts = new Intl.Collator("en", { numeric: true });
  const searched = new Map(
    rows.map((row) => [
      row,
      [...row.cells]
        .map((cell) => cell.textContent)
        .join(" ")
        .toLowerCase(),
    ]),
  );
  let order = null;

  const filter = () => {
    const words = find.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const under = ["", ...row.dataset.under.split(" ")];
      const wanted = under.includes(conclusion.value) && under.includes(verdict.value);
      row.hidden = !(wanted && words.every((word) => searched.get(row).includes(word)));
    }
    const count = rows.filter((row) => !row.hidden).length;
    document.getElementById("shown").textContent = `${count} of ${rows.length} shown`;
  };

  const sort = () => {
    const { column, sign } = order;
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const values = rows.map(
      ({ cells }) => cells[column].dataset.value ?? cells[column].textContent,
    );
    const numeric = values.every((value) => !Number.isNaN(Number(value)));
    const compare = (i, j) => {
      const [x, y] = [values[i], values[j]];
      // Blank cells come last in either direction.
      if (!x || !y) return Number(!x) - Number(!y);
      return sign * (numeric ? Number(x) - Number(y) : texts.compare(x, y));
    };
    table.tBodies[0].replaceChildren();
    for (const index of [...rows.keys()].sort(compare)) table.tBodies[0].append(rows[index]);
  };

  // The view belongs to this entry of the browser's history, so Back and Reload return to it.
  const remember = () => {
    const fields = Object.fromEntries(new FormData(form));
    history.replaceState({ fields, order }, "");
  };

  const restore = () => {
    for (const [name, value] of Object.entries(history.state?.fields ?? {})) {
      form.elements[name].value = value;
      // The project may have changed since.
      if (form.elements[name].selectedIndex < 0) form.elements[name].value = "";
    }
    const earlier = history.state?.order;
    if (earlier && earlier.column < headings.length) {
      order = earlier;
      sort();
    }
    filter();
  };

  for (const [column, heading] of headings.entries()) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => {
      order = { column, sign: order?.column === column ? -order.sign : 1 };
      sort();
      remember();
    });
    heading.append(button);
  }
  form.addEventListener("input", () => {
    filter();
    remember();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  // A link within the page makes a new entry.
  window.addEventListener("hashchange", remember);
  window.addEventListener("pageshow", restore);
  form.hidden = false;
  restore();
}
