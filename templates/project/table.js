const table = document.getElementById("rows");
if (table) {
  const rows = [...table.tBodies[0].rows];
  const headings = [...table.tHead.rows[0].cells];
  const [find, verdict, shown] = ["find", "verdict", "shown"].map((id) => document.getElementById(id));
  const texts = new Intl.Collator("en", { numeric: true });

  const filter = () => {
    const words = find.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
      const wanted = ["", row.dataset.verdict].includes(verdict.value);
      row.hidden = !(wanted && words.every((word) => text.includes(word)));
    }
    shown.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
  };

  const sort = (heading) => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const compare = (...pair) => {
      const [a, b] = pair.map((row) => row.cells[heading.cellIndex]);
      const [x, y] = [a.dataset.value, b.dataset.value];
      if (x === undefined) return sign * texts.compare(a.textContent, b.textContent);
      // Rows without a number come last in either direction.
      return x && y ? sign * (x - y) : !x - !y;
    };
    table.tBodies[0].replaceChildren();
    for (const row of [...rows].sort(compare)) table.tBodies[0].append(row);
  };

  for (const heading of headings) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sort(heading));
    heading.append(button);
  }
  find.addEventListener("input", filter);
  verdict.addEventListener("change", filter);
  document.querySelector(".filters").hidden = false;
  filter();
}
