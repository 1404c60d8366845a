// Steps through the mentions of a search, or of a protein that is picked in the list or in the text.

const stepper = document.querySelector(".stepper");
const part = (name) => stepper.querySelector(`.${name}`);
let marks = [];
let at = 0;

const articleOf = (element) => element.closest(".marked");
const entryOf = (mark) => articleOf(mark).querySelector(`[data-protein="${mark.dataset.proteins.split(" ")[0]}"]`);

function show(position, scrolls = true) {
  marks[at]?.classList.remove("current");
  at = (position + marks.length) % marks.length;
  const mark = marks[at];
  mark.classList.add("current");
  mark.tabIndex = -1;
  mark.focus({ preventScroll: true });
  if (scrolls) mark.scrollIntoView({ block: "center" });
  part("where").textContent = `${at + 1} of ${marks.length}`;
  for (const name of ["previous", "next", "correct"]) part(name).disabled = false;
}

function follow(label, some, start, entry, scrolls) {
  for (const mark of marks) mark.classList.remove("picked", "current");
  document.querySelector("[data-protein][aria-current]")?.removeAttribute("aria-current");
  entry?.setAttribute("aria-current", "true");
  marks = [...some];
  for (const mark of marks) mark.classList.add("picked");
  part("what").textContent = label;
  show(Math.max(marks.indexOf(start), 0), scrolls);
}

function followProtein(entry, start, scrolls) {
  const some = articleOf(entry).querySelectorAll(`mark[data-proteins~="${entry.dataset.protein}"]`);
  follow(entry.querySelector("b").textContent, some, start, entry, scrolls);
}

function followSearch(start, scrolls) {
  follow(stepper.dataset.query, document.querySelectorAll(".marked mark.sought"), start, null, scrolls);
}

function pick(mark, scrolls) {
  if (marks.includes(mark)) show(marks.indexOf(mark), scrolls);
  else if (mark.classList.contains("sought")) followSearch(mark, scrolls);
  else followProtein(entryOf(mark), mark, scrolls);
}

function goToList() {
  const articles = [...document.querySelectorAll(".marked")];
  const article = articles.find((each) => each.getBoundingClientRect().bottom > innerHeight / 3) ?? articles.at(-1);
  const list = article.querySelector(".proteins");
  list.scrollIntoView({ block: "nearest" });
  (list.querySelector("[aria-current]") ?? list.querySelector(".name") ?? list).focus();
}

if (document.querySelector(".marked")) {
  document.querySelector("main").prepend(...document.querySelectorAll(".articles"));
  part("steps").hidden = false;
  part("what").textContent = "Pick a name in the text or the list.";
  for (const name of ["previous", "next", "correct"]) part(name).disabled = true;
  for (const [name, step] of [["previous", -1], ["next", 1]]) {
    part(name).addEventListener("click", (event) => {
      show(at + step);
      if (event.isTrusted) part(name).focus({ preventScroll: true }); // so that it can be pressed again
    });
  }
  part("list").addEventListener("click", goToList);

  document.addEventListener("click", (event) => {
    const entry = event.target.closest("[data-protein]");
    const mark = event.target.closest(".marked mark");
    if (entry) {
      event.preventDefault();
      followProtein(entry);
    } else if (mark && getSelection().isCollapsed) pick(mark, false);
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, dialog")) return;
    const button = [...stepper.querySelectorAll("button")].find((each) => each.ariaKeyShortcuts === event.key);
    if (button && !button.hidden) {
      event.preventDefault();
      button.click();
    }
  });

  // After a correction the address names a place, whose mark may be gone.
  const [, number, offset] = location.hash.match(/^#m(\d+)-(\d+)$/) ?? [];
  const all = [...document.querySelectorAll(`#article-${number} mark`)];
  const nearest = all.find((mark) => Number(mark.id.split("-")[1]) >= offset) ?? all.at(-1);
  const isReturning = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (nearest) pick(nearest, !isReturning);
  else if (document.querySelector(".marked mark.sought")) followSearch(null, !location.hash && !isReturning);
}
