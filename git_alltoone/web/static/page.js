// Keeps what was typed, and the reader's place, from one page to the next. Every form works without it.
"use strict";

const store = (name) => {
  const key = `${document.body.dataset.project}/${name}`;
  return {
    read: () => JSON.parse(sessionStorage.getItem(key) ?? "{}"),
    write: (value) => sessionStorage.setItem(key, JSON.stringify(value)),
  };
};
const drafts = store("drafts"); // By a form's id and a field's name: its value, and what it was typed over.
const sent = store("sent"); // The last form that was sent, and where the page stood.
const message = document.getElementById("message");

const fieldsOf = (form) => [...form.elements].filter((field) => field.name && field.type !== "hidden");
const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value);
const seenOf = (field) => field.form.elements[`seen.${field.name}`] ?? {};
const setValue = (field, value) => (field[field.type === "checkbox" ? "checked" : "value"] = value);
const saved = new Map(); // Each field as memory has it. After a refusal the server draws the edit in its place.

function keepDraft(form) {
  const edited = fieldsOf(form).filter((field) => valueOf(field) !== saved.get(field).value);
  const draft = edited.map((field) => [field.name, { value: valueOf(field), seen: seenOf(field).value }]);
  drafts.write({ ...drafts.read(), [form.id]: edited.length ? Object.fromEntries(draft) : undefined });
  form.classList.toggle("edited", edited.length > 0);
}

function restoreDraft(form, draft = {}) {
  for (const field of fieldsOf(form)) {
    const text = field.dataset.saved;
    const value = text === undefined ? valueOf(field) : field.type === "checkbox" ? !["", "false"].includes(text) : text;
    saved.set(field, { value, seen: seenOf(field).value });
    if (!draft[field.name]) continue;
    setValue(field, draft[field.name].value);
    // With the old fingerprint, the server refuses an edit of what somebody has changed since.
    seenOf(field).value = draft[field.name].seen;
    field.closest("details")?.setAttribute("open", "");
    form.classList.add("edited");
  }
  if (form.querySelector("[data-saved]")) keepDraft(form);
}

function discardDraft(event) {
  const form = event.target;
  event.preventDefault();
  for (const field of fieldsOf(form)) {
    setValue(field, saved.get(field).value);
    seenOf(field).value = saved.get(field).seen;
  }
  keepDraft(form);
  if (!form.querySelector("[data-saved]")) return;
  for (const note of [message, ...form.querySelectorAll(".clash")]) note.remove();
  history.replaceState(null, "", message.dataset.screen); // A reload must not send the refused form again.
}

// An item's id comes from its words, and the ids of its forms end in it.
function followRewordings() {
  const all = drafts.read();
  for (const { dataset } of document.querySelectorAll("[data-was]")) {
    for (const form of Object.keys(all).filter((form) => dataset.was.split(" ").includes(form.split("-").at(-1)))) {
      const now = form.replace(/[^-]+$/, dataset.id);
      all[now] = { ...all[form], ...all[now] };
      delete all[form];
    }
  }
  drafts.write(all);
}

function send(event) {
  const [form, button] = [event.target, event.submitter];
  const [address, at] = (button?.getAttribute("formaction") ?? form.action).split("#");
  if (button?.hasAttribute("formaction")) button.formAction = address;
  else form.action = address; // The place is kept more exactly here than by a jump to an anchor.
  const top = document.getElementById(at)?.getBoundingClientRect().top;
  sent.write({ form: form.id, at, top, scrollY });
}

function returnTo({ form, at, top, scrollY }) {
  const anchor = document.getElementById(at);
  if (anchor && top !== undefined) scrollBy(0, anchor.getBoundingClientRect().top - top);
  else scrollTo(0, scrollY);
  const refused = document.querySelector(".clash")?.parentElement.querySelector("[data-saved]");
  const control = refused ?? document.getElementById(form)?.querySelector("input:not([type=hidden]), textarea, button");
  const target = (at || refused) && control?.checkVisibility() ? control : (anchor ?? message);
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  if (target === control && (refused || !message.hasAttribute("data-settled"))) control.scrollIntoView({ block: "center" });
}

const last = message ? sent.read() : {};
sent.write({});
if (message?.hasAttribute("data-settled")) drafts.write({ ...drafts.read(), [last.form]: undefined });

followRewordings();
const kept = drafts.read();
for (const form of document.querySelectorAll("form[method=post]")) {
  restoreDraft(form, kept[form.id]);
  form.addEventListener("input", () => keepDraft(form));
  form.addEventListener("reset", discardDraft);
  form.addEventListener("submit", send);
}

// The second click of a slow double click can come on the next page, on whatever has moved under it.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
});

if (message) {
  if (last.form) returnTo(last);
  const close = message.querySelector(".close");
  close.hidden = false;
  close.addEventListener("click", (event) => {
    event.preventDefault();
    message.remove();
  });
}
