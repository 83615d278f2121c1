const table = /** @type {HTMLTableElement} */ (document.getElementById("rows"));
if (table) {
  const rows = [...table.tBodies[0].rows];
  const headings = [...table.tHead.rows[0].cells];
  const form = /** @type {HTMLFormElement} */ (document.querySelector(".filters"));
  const { find } = form;
  const selects = [...form.querySelectorAll("select")];
  const title = document.getElementById("replications");
  const unfiltered = title.textContent;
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

  // An option ends in its count.
  const chosen = (select) => select.selectedOptions[0].text.replace(/ \([\d,]+\)$/, "");

  const filter = () => {
    const words = find.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const under = ["", ...row.dataset.under.split(" ")];
      const wanted = selects.every((select) => under.includes(select.value));
      row.hidden = !(wanted && words.every((word) => searched.get(row).includes(word)));
    }
    const count = rows.filter((row) => !row.hidden).length;
    document.getElementById("shown").textContent = `${count} of ${rows.length} shown`;
    // Paper has no form to show that rows are missing.
    const choices = selects
      .filter((select) => select.value)
      .map((select) => `${select.labels[0].firstChild.textContent.trim()}: ${chosen(select)}`);
    if (find.value.trim()) choices.unshift(`Find: “${find.value.trim()}”`);
    const note = document.getElementById("filtered");
    note.textContent = `Filtered to ${count} of ${rows.length} rows. ${choices.join("; ")}.`;
    note.hidden = count === rows.length;
    title.textContent = note.hidden ? unfiltered : "Selected replications";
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

  // The tab keeps the view, so Back, Reload and a report's link all return to it.
  const key = `overview ${location.pathname}`;
  const inStorage = (use) => {
    try {
      return use(sessionStorage);
    } catch {
      // The reader has blocked storage.
      return null;
    }
  };

  const remember = () => {
    const fields = Object.fromEntries(new FormData(form));
    inStorage((storage) => storage.setItem(key, JSON.stringify({ fields, order })));
  };

  const restore = () => {
    const view = JSON.parse(inStorage((storage) => storage.getItem(key)));
    for (const field of [find, ...selects]) {
      field.value = view?.fields[field.name] ?? "";
      // The project may have changed since.
      if (field.selectedIndex < 0) field.value = "";
    }
    const earlier = view?.order;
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
  window.addEventListener("pageshow", restore);
  form.hidden = false;
  restore();
}
