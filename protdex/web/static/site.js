// Completion, the counts that a results page loads afterwards, and the dialog for corrections.

async function load(url, options) {
  const response = await fetch(url, options);
  const data = await response.json();
  if (!response.ok) throw new Error(data.error);
  return data;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function complete(box) {
  let pending;
  box.addEventListener("input", () => {
    pending?.abort(); // a late answer must not replace a newer one
    pending = new AbortController();
    load(`${box.dataset.source}?${new URLSearchParams({ q: box.value })}`, { signal: pending.signal }).then(
      ({ names }) => box.list.replaceChildren(...names.map((value) => element("option", { value }))),
      () => box.list.replaceChildren(),
    );
  });
}

// Fills a list with links that narrow the search. `choice` gives a row's label, and changes the address for it.
function showChoices(list, field, choice, none) {
  const row = (data) => {
    const address = new URL(list.dataset.search, location);
    const label = choice(data, address.searchParams);
    const count = element("span", { className: "count" }, data.articles.toLocaleString("en"));
    const link = element("a", { href: address }, count, label);
    link.dataset.count = data.articles;
    return element("li", {}, link);
  };
  const note = (text) => list.replaceChildren(element("li", { className: "about" }, text));
  note("Counting…");
  load(list.dataset.source).then(
    (data) => (data[field].length ? list.replaceChildren(...data[field].map(row)) : note(none)),
    (error) => note(error.message),
  );
}

function beside({ name }, parameters) {
  parameters.append("beside", name);
  return name;
}

function inOrganism({ query, organism, taxon }, parameters) {
  parameters.set("q", query);
  parameters.set("species", taxon);
  return element("i", {}, organism);
}

// Another name starts without the options, unless they are open to see. A page that Back restores is as it was sent.
function keepOptionsInSight(form) {
  const options = form.querySelector("details");
  const wasOpen = options.open;
  form.addEventListener("formdata", ({ formData }) => {
    if (!options.open || formData.get("was") === formData.get("q")) return;
    formData.delete("was");
    formData.delete("form");
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted && performance.getEntriesByType("navigation")[0]?.type !== "back_forward") return;
    form.reset();
    options.open = wasOpen;
  });
}

function offerCorrections(dialog) {
  const form = dialog.querySelector("form");
  const [gene, problem, button] = [form.querySelector("#gene"), form.querySelector(".error"), document.querySelector(".correct")];
  const currentMark = () => document.querySelector("mark.current");
  const option = ({ symbol, name, identifiers: [first] }, organism) =>
    element("option", { value: first ? `${symbol} (${first})` : symbol, label: [name, organism].filter(Boolean).join(", ") });

  button.hidden = false;
  button.addEventListener("click", () => {
    const { dataset, id, title } = currentMark();
    const picked = document.querySelector("[data-protein][aria-current]")?.dataset.protein; // one of a list's members
    const name = dataset.names.split("\t")[Math.max(dataset.proteins.split(" ").indexOf(picked), 0)];
    form.reset();
    problem.hidden = true;
    form.elements.name.value = form.querySelector("q").textContent = name;
    form.elements.mark.value = id;
    form.querySelector(".verdict").textContent = `Now: ${title}.`;
    gene.list.replaceChildren();
    load(`${form.dataset.candidates}&${new URLSearchParams({ q: name })}`).then(
      (found) => gene.list.replaceChildren(...[found, ...found.alternatives].filter((each) => each.gene).map((each) => option(each.gene, each.organism))),
      () => {},
    );
    dialog.showModal();
  });
  form.querySelector(".cancel").addEventListener("click", () => dialog.close());
  form.addEventListener("submit", async (event) => {
    event.preventDefault(); // a gene that is not known is then said here, and nothing that was typed is lost
    form.elements.means.value = event.submitter.value || gene.value;
    try {
      const { address } = await load(form.action, { method: "POST", body: new FormData(form) });
      const isThisPage = address.split("#")[0] === location.pathname + location.search;
      location.replace(address);
      if (isThisPage) location.reload();
    } catch (error) {
      Object.assign(problem, { hidden: false, textContent: error.message });
    }
  });
  document.querySelector("#corrected")?.addEventListener("formdata", ({ formData }) => formData.set("mark", location.hash.slice(1)));
}

document.querySelectorAll("input[data-source]").forEach(complete);
document.querySelectorAll("form.search").forEach(keepOptionsInSight);
document.querySelectorAll("#related").forEach((list) => showChoices(list, "related", beside, "No other protein."));
document.querySelectorAll("#organisms").forEach((list) => showChoices(list, "organisms", inOrganism, "None is known."));
document.querySelectorAll("#correction").forEach(offerCorrections);
