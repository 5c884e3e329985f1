// Filter and sort. Listens on the document, so a comparison that arrives later works too.
(() => {
  document.documentElement.classList.add("scripted");

  const fold = (text) => text.normalize("NFKD").replace(/[\p{M}-]/gu, "").toLowerCase();
  const byName = new Intl.Collator(undefined, { numeric: true }).compare;

  function filter(root, control) {
    const words = fold(control("words").value).split(/\s+/);
    const shop = control("shop").value;
    const buyable = control("buyable").checked;
    root.classList.toggle("buyable", buyable);
    for (const item of root.querySelectorAll("[data-item]")) {
      item.words ??= fold(`${item.dataset.name} ${item.dataset.words}`);
      item.hidden =
        !words.every((word) => item.words.includes(word)) ||
        (shop !== "" && !JSON.parse(item.dataset.sites).includes(shop)) ||
        (buyable && "soldOut" in item.dataset);
    }
    const shown = "[data-item]:not([hidden])";
    for (const section of root.querySelectorAll("[data-section]")) {
      section.hidden = !section.querySelector(shown);
    }
    root.querySelector("[data-nothing-shown]").hidden = Boolean(root.querySelector(shown));
  }

  // `order` is a data attribute's name, after a minus for descending. Items without it go last.
  function sort(root, order) {
    const key = order.replace("-", "");
    const direction = order === key ? 1 : -1;
    const compare = key === "name" ? byName : (a, b) => a - b;
    const ordering = ({ dataset: a }, { dataset: b }) =>
      !a[key] - !b[key] || (a[key] && direction * compare(a[key], b[key])) || a.place - b.place;
    for (const list of root.querySelectorAll("[data-list]")) {
      for (const item of [...list.children].sort(ordering)) list.append(item);
    }
  }

  // A price list's header stays in sight just under the controls, which may wrap.
  document.addEventListener("DOMContentLoaded", () => {
    const controls = document.querySelector(".comparison:has(.matrix) .controls");
    if (!controls) return;
    new ResizeObserver(() => {
      controls.parentElement.style.setProperty("--controls-height", `${controls.offsetHeight}px`);
    }).observe(controls);
  });

  document.addEventListener("input", ({ target }) => {
    const controls = target.closest(".comparison .controls");
    if (!controls) return;
    const root = controls.closest(".comparison");
    if (target.name === "order") sort(root, target.value);
    else filter(root, (name) => controls.querySelector(`[name=${name}]`));
  });
})();
