
// The search page, which also works without this.
(() => {
  // Back may bring the page back as it was left, with the next search typed into its form.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) document.querySelector("form.ask")?.reset();
  });

  // Drop the parts that newer ones have hidden, and say so if the last one never comes.
  const tidy = () => {
    for (const stale of document.querySelectorAll(".arrivals:has(+ *)")) stale.remove();
  };
  const arriving = new MutationObserver(tidy);
  arriving.observe(document.documentElement, { childList: true, subtree: true });

  document.addEventListener("readystatechange", () => {
    arriving.disconnect();
    tidy();
    const unfinished = document.querySelector(".arrivals[aria-busy]");
    if (!unfinished) return;
    unfinished.removeAttribute("aria-busy");
    unfinished.querySelector(".status").replaceChildren(
      Object.assign(document.createElement("span"), {
        className: "notice",
        textContent: "The search was broken off, so offers may be missing. Search again.",
      }),
    );
  });
})();
