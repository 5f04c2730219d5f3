// Keys for a study's items. The form works without this.

const form = document.getElementById("judgment");
const choices = [...form.querySelectorAll(".field [type=radio], .field [type=checkbox]")];
const typed = form.elements.text;

// An option's letter picks it. Y and N pick Yes and No, also where those are lettered options.
const byLetter = new Map();
for (const choice of choices) {
  const word = /^(?:[A-Z]: )?(yes|no)\.?$/i.exec(choice.labels[0].textContent.trim())?.[1];
  if (word) byLetter.set(word[0].toUpperCase(), choice);
}
for (const choice of choices) byLetter.set(choice.value, choice);

// Digits go by the key's place, as some layouts shift them. Latin letters go by what is printed on it.
function targetOf({ key, code, target }) {
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(code);
  if (digit) return choices[digit[1] - 1];
  const neighbour = { ArrowLeft: "P", ArrowRight: "N" }[key];
  // On a radio button, the arrows move the choice.
  if (neighbour) return target.type === "radio" ? null : document.querySelector(`[data-key="${neighbour}"]`);
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : /^Key([A-Z])$/.exec(code)?.[1];
  if (letter === "Z") return document.querySelector("[data-zoom]");
  return byLetter.get(letter) ?? document.querySelector(`[data-key="${letter}"]`);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey || event.shiftKey || event.repeat || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  const isTyping = event.target.matches("textarea, [type=text]");
  if (event.key === "Enter" && !event.target.matches("a, button, summary, textarea")) {
    event.preventDefault();
    // Where every button is a verdict, there is nothing to save without one.
    form.querySelector("button:not([name])")?.click();
  } else if (isTyping) {
    if (event.key === "Escape") event.target.blur();
  } else {
    const target = targetOf(event);
    if (target) event.preventDefault();
    target?.click();
  }
});

// A picked answer and a typed one exclude each other.
form.addEventListener("input", (event) => {
  if (event.target === typed) choices.forEach((choice) => (choice.checked = false));
  else if (typed) typed.value = "";
});

choices.slice(0, 9).forEach((choice, at) => (choice.labels[0].dataset.digit = at + 1));
for (const hint of form.querySelectorAll("[data-if]")) hint.hidden = !byLetter.has(hint.dataset.if);
for (const hint of form.querySelectorAll("[data-unless]")) hint.hidden = byLetter.has(hint.dataset.unless);
form.querySelector(".keys").hidden = false;
if (!choices.length) typed?.focus({ preventScroll: true });
