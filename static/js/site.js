// Every page works without this. It adds the reader's local time to times given in UTC.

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

addLocalTimes();
document.addEventListener("htmx:afterSettle", addLocalTimes);
