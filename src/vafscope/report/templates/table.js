const table = document.querySelector("#samples");
const rows = [...table.tBodies[0].rows];
const cards = [...document.querySelectorAll(".gallery figure")];
const collator = new Intl.Collator(undefined, { numeric: true });

table.querySelectorAll("th").forEach((header, column) => {
  header.addEventListener("click", () => {
    const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    table.querySelectorAll("th").forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const numeric = header.classList.contains("number");
    const keyed = rows.map((row) => [row.cells[column].dataset.value ?? row.cells[column].textContent, row]);
    // Missing values go last, whichever way the column is sorted.
    keyed.sort(([a], [b]) => (a === "") - (b === "") || direction * (numeric ? a - b : collator.compare(a, b)));
    table.tBodies[0].append(...keyed.map(([, row]) => row));
  });
});

document.querySelector("#search").addEventListener("input", (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/);
  rows.forEach((row, index) => {
    const text = [...row.querySelectorAll("td:not(.number)")].map((cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = cards[index].hidden = !words.every((word) => text.includes(word));
  });
  document.querySelector("#shown").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
});
