// Sorts a table's groups of rows by the column whose header is pressed. Numbers come before text, and empty cells are always last.

const alphabet = new Intl.Collator("en", { numeric: true });

function sortBy(header) {
  const table = header.closest("table");
  const wasSorted = header.getAttribute("aria-sort");
  const rising = wasSorted ? wasSorted === "descending" : !header.classList.contains("number");
  const rows = [...table.tBodies].map((row) => {
    const text = row.rows[0].cells[header.cellIndex].textContent.trim();
    const number = Number(text.replace(",", "."));
    return { row, text, number, kind: text ? Number(Number.isNaN(number)) : 2 };
  });
  const compare = (a, b) => (a.kind ? alphabet.compare(a.text, b.text) : a.number - b.number);
  rows.sort((a, b) => a.kind - b.kind || (rising ? compare(a, b) : compare(b, a)));
  for (const { row } of rows) table.append(row);
  for (const each of header.parentNode.cells) each.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", rising ? "ascending" : "descending");
}

for (const header of document.querySelectorAll(".sortable thead th")) {
  const button = document.createElement("button");
  button.append(...header.childNodes);
  button.addEventListener("click", () => sortBy(header));
  header.append(button);
}
