// Opens an item's image over the page. Without this, its link leads to the image itself.

function zoomInto(link) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const dialog = make("dialog", { className: "zoom", ariaLabel: "Image", onclose: () => dialog.remove() });
  const resize = () => {
    enlarge.textContent = dialog.classList.toggle("enlarged") ? "Fit to the window" : "Enlarge";
  };
  const enlarge = make("button", { className: "small", textContent: "Enlarge", onclick: resize });
  const toolbar = make("div", { className: "toolbar" });
  toolbar.append(make("button", { className: "small", textContent: "Close", onclick: () => dialog.close() }), enlarge);
  dialog.append(toolbar, make("img", { src: link.href, alt: link.firstElementChild.alt, onclick: resize }));
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-zoom]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  zoomInto(link);
});
