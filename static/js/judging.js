// Keys for a study's items. The form works without this.

const form = document.getElementById("judgment");
const choices = [...form.querySelectorAll(".field [type=radio], .field [type=checkbox]")];
const typed = form.elements.text;

// Digits go by the key's place, as some layouts shift them. Latin letters go by what is printed on it.
function targetOf({ key, code }) {
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(code);
  if (digit) return choices[digit[1] - 1];
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : /^Key([A-Z])$/.exec(code)?.[1];
  if (letter === "Z") return document.querySelector("[data-zoom]");
  return choices.find((choice) => choice.value === letter) ?? document.querySelector(`[data-key="${letter}"]`);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey || event.shiftKey || event.repeat || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  const isTyping = event.target.matches("textarea, [type=text]");
  if (event.key === "Enter" && !event.target.matches("a, button, summary, textarea")) {
    event.preventDefault();
    form.requestSubmit();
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
form.querySelector(".keys").hidden = false;
if (!choices.length) typed?.focus({ preventScroll: true });
