// Every page works without this. It adds local times, countdowns, buttons that copy, a guard on forms, and
// updates that keep the reader's place.

const localFormat = new Intl.DateTimeFormat(undefined, {
  day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});

function addLocalTimes(part) {
  for (const time of part.querySelectorAll("time:not([title])")) {
    const when = new Date(time.dateTime);
    time.title = localFormat.format(when);
    if (when.getTimezoneOffset() !== 0 && !time.closest("table")) time.append(` (${time.title})`);
  }
}

function timeToGo(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  if (seconds < 0) return "That time has come.";
  const [days, hours, minutes] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  if (days) return `${days} ${days === 1 ? "day" : "days"} ${hours} h to go.`;
  return hours ? `${hours} h ${minutes} min to go.` : `${minutes} min ${seconds % 60} s to go.`;
}

function tick() {
  for (const countdown of document.querySelectorAll("[data-countdown]")) {
    countdown.textContent = timeToGo(new Date(countdown.dataset.countdown) - Date.now());
  }
}

function addCopyButton(block) {
  const text = block.textContent;
  const button = Object.assign(document.createElement("button"), {
    type: "button", className: "secondary small", textContent: "Copy",
  });
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  });
  block.append(button);
}

// Changes only the nodes that differ, so that scrolling, a selection and the focus go on undisturbed.
function update(part, fresh) {
  const focused = document.activeElement;
  const region = focused.closest(".scroll");
  const table = part.querySelector(".scroll");
  const top = table?.getBoundingClientRect().top;
  addLocalTimes(fresh);
  Idiomorph.morph(part, fresh);
  // The sentence above a board can gain or lose a line.
  if (scrollY && table?.isConnected) scrollBy(0, table.getBoundingClientRect().top - top);
  // Moving a row can take the focus from its link, and a row can leave the page.
  if (document.activeElement !== focused) {
    (document.getElementById(focused.id) ?? region)?.focus({ preventScroll: true });
  }
}

// Every part that polls has hx-swap="morph".
htmx.defineExtension("morph", {
  handleSwap(style, part, response) {
    if (style !== "morph") return false;
    if (response.firstElementChild) update(part, response.firstElementChild);
    else location.reload(); // The page no longer has this part.
    return [part];
  },
});

// A double click would send a form twice. The limit frees a form whose sending was cancelled.
const SENDING_MILLISECONDS = 10000;
let sentAt = -Infinity;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (event.timeStamp - sentAt < SENDING_MILLISECONDS) event.preventDefault();
  else sentAt = event.timeStamp;
});
addEventListener("pageshow", (event) => event.persisted && (sentAt = -Infinity));

// Browsers offer the clipboard only over HTTPS and on localhost.
if (navigator.clipboard) document.querySelectorAll("[data-copy]").forEach(addCopyButton);
tick();
setInterval(tick, 1000);
addLocalTimes(document);
