// Keys for a validation's figure, and boxes that follow a question's type. The form works without this.

const form = document.getElementById("judgment");
const questions = [...form.querySelectorAll("[data-question]")];
const { forms, otherTypes, unanswerable } = JSON.parse(document.getElementById("question-types").textContent);
const box = (part, name) => part?.querySelector(`[name$="-${name}"]`);
const isBlank = (part) => [...part.querySelectorAll("textarea")].every((one) => !one.value.trim());
const figure = form.querySelector("[data-figure]");

// Options that a type does not have are left out of what is sent, but come back with the type.
function fitOptions(question, isRetyped) {
  const options = question.querySelector(".option-boxes");
  const hasNone = forms[box(question, "type").value] !== "CHOICE";
  options.hidden = options.disabled = hasNone && (isRetyped || isBlank(options));
}

function fitAnswer(question) {
  const answer = box(question, "answers");
  if (forms[box(question, "type").value] === "UNANSWERABLE") {
    answer.dataset.earlier = answer.value;
    answer.value = unanswerable;
  } else if (answer.value === unanswerable) answer.value = answer.dataset.earlier ?? "";
}

function offerMissing() {
  const kept = questions.filter((one) => !box(one, "rejected").checked).map((one) => box(one, "type")?.value);
  for (const missing of form.querySelectorAll("[data-missing]")) {
    missing.hidden = isBlank(missing) && [...kept, ...otherTypes].includes(missing.dataset.missing);
  }
}

let isUnsaved = "unsaved" in form.dataset;
form.addEventListener("input", ({ target }) => {
  isUnsaved = true;
  const question = target.closest("[data-question]");
  if (question && target === box(question, "type")) {
    fitOptions(question, true);
    fitAnswer(question);
  } else if (target === box(figure, "subfigures") && target.value) {
    box(figure, "compound").checked = target.value > 1;
  } else if (target === box(figure, "compound")) {
    const count = box(figure, "subfigures");
    count.value = target.checked ? Math.max(2, count.value) : 1;
  }
  if (!target.closest("[data-missing]")) offerMissing();
});
form.addEventListener("submit", () => (isUnsaved = false));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

function edit(field) {
  field?.focus();
  field?.setSelectionRange?.(field.value.length, field.value.length);
}

// Digits go by the key's place, as some layouts shift them. Latin letters go by what is printed on it.
function actionOf({ key, code, target }) {
  const question = target.closest("[data-question]");
  const at = questions.indexOf(question);
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(code);
  if (digit) return () => questions[digit[1] - 1]?.focus();
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : /^Key([A-Z])$/.exec(code)?.[1];
  const link = document.querySelector(letter === "Z" ? "[data-zoom]" : `[data-key="${letter}"]`);
  if (link) return () => link.click();
  return {
    J: () => questions[at + 1]?.focus(),
    K: () => questions[at - 1]?.focus(),
    E: () => edit(box(question, "text")),
    A: () => edit(box(question, "answers")),
    T: () => box(question, "type")?.focus(),
    R: () => box(question, "rejected")?.click(),
    F: () => box(figure, "type")?.select(),
    X: () => box(figure, "rejected").click(),
  }[letter];
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.shiftKey || event.repeat || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  const { key, target } = event;
  const isChord = event.ctrlKey || event.metaKey;
  const isTyping = target.matches("textarea, select, [type=text], [type=number]");
  let action;
  if (key === "Enter" && (isChord || !(isTyping || target.matches("a, button, summary")))) {
    action = () => form.querySelector("button").click();
  } else if (key === "Escape" && isTyping) {
    action = () => (target.closest("[data-question]")?.focus(), target.blur());
  } else if (!isTyping && !isChord) action = actionOf(event);
  if (action) event.preventDefault();
  action?.();
});

for (const question of questions) if (box(question, "type")) fitOptions(question, false);
form.querySelector(".keys").hidden = false;
const fault = form.querySelector("[aria-invalid], .errorlist");
fault?.scrollIntoView({ block: "center" });
(fault?.matches("[aria-invalid]") ? fault : fault?.closest("[data-question]"))?.focus({ preventScroll: true });
