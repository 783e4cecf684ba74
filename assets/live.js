// Keeps a page that shows work under way up to date. Every page works without this.
"use strict";

const main = document.querySelector("main");
const controls = () => [...main.querySelectorAll("a, button, summary, input, select, [tabindex]")];
let shown = main.innerHTML;

// An update would throw away what the person has typed, ticked or selected.
function isInUse() {
  const isEdited = (field) =>
    field.type === "checkbox" ? field.checked : field.value !== (field.defaultValue ?? field.querySelector("[selected]")?.value ?? "");
  return (
    [...main.querySelectorAll("input, select")].some((field) => field === document.activeElement || isEdited(field)) ||
    !getSelection().isCollapsed
  );
}

function replaceWith(fresh) {
  const opened = new Map([...main.querySelectorAll("details[id]")].map((details) => [details.id, details.open]));
  const focused = controls().indexOf(document.activeElement);
  const wasOn = document.activeElement.textContent;
  shown = fresh.innerHTML;
  main.replaceChildren(...fresh.childNodes);
  main.querySelectorAll("details[id]").forEach((details) => (details.open = opened.get(details.id) ?? details.open));
  const same = controls()[focused]?.textContent === wasOn ? controls()[focused] : controls().find((it) => it.textContent === wasOn);
  if (focused >= 0) (same ?? main).focus({ preventScroll: true });
}

async function update() {
  let seconds = main.dataset.refresh;
  try {
    if (!document.hidden && !isInUse()) {
      const response = await fetch(location.href);
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
      if (response.status === 401 || response.status === 404) return location.reload();
      if (response.ok && !isInUse()) {
        seconds = main.dataset.refresh = fresh.dataset.refresh ?? "";
        if (fresh.innerHTML !== shown) replaceWith(fresh);
      }
    }
  } catch {
    // The service may be restarting. The next turn tries again.
  }
  if (seconds) setTimeout(update, seconds * 1000);
}

if (main.dataset.refresh) setTimeout(update, main.dataset.refresh * 1000);
document.querySelector("nav [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
