// Filters and sorts a comparison. What is best under each filter comes with the page: see filters.py.
(() => {
  document.documentElement.classList.add("scripted");

  const NO_FILTER = { words: "", shop: "", buyable: false };
  // From this length a number is a code, which is also found by its end or without leading zeros.
  const CODE_DIGITS = 5;
  const byName = new Intl.Collator(undefined, { numeric: true }).compare;
  const all = (root, selector) => [...root.querySelectorAll(selector)];

  // Spells "WH-1000XM5, 0,5 L" as "wh 1000 xm 5 0.5 l", so that spacing makes no difference.
  function spell(text) {
    const plain = text.normalize("NFKD").toLowerCase().replace(/\p{M}|(?<=\p{L})[-‑'’](?=\p{L})/gu, "");
    return (plain.match(/\d+(?:[.,]\d+)?|\p{L}+/gu) ?? []).join(" ").replaceAll(",", ".");
  }

  // Returns the pieces of spelt text that an item must have. A number stays with its unit, and is
  // looked for from its first digit: "2 tb" is neither in "12TB" nor in "1TB, Gen 2".
  function parseWords(typed, units) {
    const terms = [];
    for (const term of typed.split(/[\s;/]|(?<!\d),|,(?!\d)/).map(spell).filter(Boolean)) {
      const isUnit = units.includes(term) && /^[\d.]+$/.test(terms.at(-1) ?? "");
      terms.push(isUnit ? `${terms.pop()} ${term}` : term);
    }
    const isNumber = (term) => /^\d/.test(term) && term.match(/\d+/)[0].length < CODE_DIGITS;
    return terms.map((term) => (isNumber(term) ? ` ${term}` : term));
  }

  // A product, or a line of a price list.
  class Item {
    constructor(element) {
      this.element = element;
      this.text = ` ${spell(`${element.dataset.name} ${element.dataset.words}`)}`;
      this.offers = all(element, ".offer");
      this.summary = element.querySelector(".summary");
      const others = all(element, "template").map(({ content }) => content.firstElementChild);
      this.views = [this.summary ?? element, ...others].map((view) => [view, JSON.parse(view.dataset.filters)]);
    }

    filter(terms, { shop, buyable }) {
      const name = `${buyable ? "buyable" : "all"}:${shop}`;
      const [view] = this.views.find(([, filters]) => filters.includes(name)) ?? [];
      const isOwnLine = !this.summary && !shop; // which stays when no rival is left
      this.element.hidden = !((view || isOwnLine) && terms.every((term) => this.text.includes(term)));
      if (!this.summary || !view || view === this.summary) return;
      this.summary.replaceWith(view);
      this.summary = view;
      for (const offer of this.offers) {
        offer.hidden = (shop && offer.dataset.site !== shop) || (buyable && "soldOut" in offer.dataset);
      }
      const best = view.querySelector(".winner") && this.offers.find((offer) => !offer.hidden);
      for (const offer of this.offers) offer.classList.toggle("best", offer === best);
    }

    get(key) {
      return this.summary?.getAttribute(`data-${key}`) ?? this.element.getAttribute(`data-${key}`);
    }
  }

  // `order` is a data attribute's name, after a minus for descending. Items that are marked
  // `data-NAME-last` follow the others, and those without a value follow these.
  function sort(items, order) {
    const key = order.replace(/^-/, "");
    const direction = order === key ? 1 : -1;
    const compare = key === "name" ? byName : (a, b) => a - b;
    const rows = items.map((item) => {
      const value = item.get(key);
      const tier = value ? Number(item.get(`${key}-last`) !== null) : 2;
      return { item, value, tier, place: item.get("place") };
    });
    rows.sort((a, b) => a.tier - b.tier || (a.value && direction * compare(a.value, b.value)) || a.place - b.place);
    return rows.map((row) => row.item);
  }

  function describeShown(items, { words, shop, buyable }, shopName) {
    const count = (elements, noun) => {
      const shown = elements.filter((element) => !element.closest("[hidden]"));
      const [part, whole] = [shown, elements].map(({ length }) => length.toLocaleString("en"));
      return `${part} of ${whole} ${noun}${elements.length === 1 ? "" : "s"}`;
    };
    const lines = items.filter((item) => !item.summary).map((item) => item.element);
    const counts = lines.length
      ? [count(lines, "line")]
      : [count(items.map((item) => item.element), "product"), count(items.flatMap((item) => item.offers), "offer")];
    const causes = [words.trim() && `“${words.trim()}”`, shop && shopName, buyable && "not sold out"];
    return [`Showing ${counts.join(", ")}`, ...causes.filter(Boolean)].join(" · ");
  }

  function showBiggestSaving(link, items) {
    const savers = items.filter((item) => item.element.matches("[data-match]:not([hidden])") && item.get("saving"));
    const [first] = sort(savers, "-saving");
    link.textContent = first?.get("saving-text") ?? "none";
    if (first) link.setAttribute("href", `#${first.element.id}`);
    else link.removeAttribute("href");
  }

  function start(form) {
    const root = form.closest(".comparison");
    const { words, shop, order, buyable, count, clear } = form.elements;
    const units = form.dataset.units.split(" ").map(spell);
    const read = () => ({ words: words.value, shop: shop.value, order: order.value, buyable: buyable.checked });
    let lists;

    function update() {
      lists ??= all(root, "[data-list]").map((list) => [list, [...list.children].map((child) => new Item(child))]);
      const items = lists.flatMap(([, own]) => own);
      const choice = read();
      const terms = parseWords(choice.words, units);
      for (const item of items) item.filter(terms, choice);
      for (const [list, own] of lists) {
        const sorted = sort(own, choice.order).map((item) => item.element);
        if (sorted.some((element, place) => element !== list.children[place])) {
          for (const element of sorted) list.append(element);
        }
        list.closest("[data-section]").hidden = sorted.every((element) => element.hidden);
      }
      root.classList.toggle("buyable", choice.buyable);
      root.querySelector("[data-nothing-shown]").hidden = items.some((item) => !item.element.hidden);
      for (const link of all(root, "[data-biggest-saving]")) showBiggestSaving(link, items);
      clear.hidden = !(choice.words.trim() || choice.shop || choice.buyable);
      count.value = clear.hidden ? "" : describeShown(items, choice, shop.selectedOptions[0].text);
      // The browser keeps this for Back and reload.
      history.replaceState(choice, "");
    }

    function choose(changes) {
      const choice = { ...read(), ...changes };
      words.value = choice.words;
      buyable.checked = choice.buyable;
      for (const select of [shop, order]) {
        select.value = choice[select.name];
        // After a reload, the shop or the unit may be gone.
        if (select.selectedIndex < 0) select.selectedIndex = 0;
      }
      update();
    }

    form.addEventListener("input", update);
    form.addEventListener("submit", (event) => event.preventDefault());
    clear.addEventListener("click", () => {
      choose(NO_FILTER);
      words.focus();
    });
    // Following a link within the page keeps the filters, unless they hide its target.
    addEventListener("popstate", ({ state }) => {
      const target = document.getElementById(location.hash.slice(1));
      const isBlocked = !state && target?.closest("[hidden]");
      choose(isBlocked ? NO_FILTER : state);
      if (isBlocked) target.scrollIntoView();
    });
    if (history.state) choose(history.state);

    // A price list's header and a link's target stay in sight under the controls, which may wrap.
    new ResizeObserver(() => {
      document.documentElement.style.setProperty("--controls-height", `${form.offsetHeight}px`);
    }).observe(form);
  }

  document.addEventListener("DOMContentLoaded", () => all(document, ".comparison .controls").forEach(start));
})();
