// Keys for a study's items. The form works without this.

const form = document.getElementById("judgment");
const choices = [...form.querySelectorAll(".field [type=radio], .field [type=checkbox]")];
const typed = form.elements.text;

function targetOf(code) {
  if (code === "KeyZ") return document.querySelector("[data-zoom]");
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(code);
  return digit ? choices[digit[1] - 1] : document.querySelector(`[data-key="${code}"]`);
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
    const target = targetOf(event.code);
    if (target) event.preventDefault();
    target?.click();
  }
});

// A picked answer and a typed one exclude each other.
form.addEventListener("input", (event) => {
  if (event.target === typed) choices.forEach((choice) => (choice.checked = false));
  else if (typed) typed.value = "";
});

form.querySelector(".keys").hidden = false;
if (!choices.length) typed?.focus({ preventScroll: true });
