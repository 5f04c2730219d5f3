// Every page works without this. It adds local times, countdowns, buttons that copy, and a guard on forms.

const localFormat = new Intl.DateTimeFormat(undefined, {
  day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});

function addLocalTimes() {
  for (const time of document.querySelectorAll("time:not([title])")) {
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
addLocalTimes();
document.addEventListener("htmx:afterSettle", addLocalTimes);
