// Runs in each page before its own scripts, to tell when it has finished building itself.
(() => {
  // A longer wait is for a pop-up or a refresh, and a longer chain is a loop.
  const longestDelay = 2999;
  const longestChain = 5;
  const framesPerLink = 12;
  const pending = new Set();
  let chain = 0;
  let workers = 0;

  /** @param {number} id @param {number} link @param {() => void} action */
  const runLink = (id, link, action) => {
    pending.delete(id);
    chain = link;
    try {
      action();
    } finally {
      chain = 0;
    }
  };

  for (const name of /** @type {const} */ (["setTimeout", "setInterval"])) {
    const start = window[name];
    window[name] = (action, delay = 0, ...rest) => {
      if (typeof action !== "function") return start(action, delay, ...rest);
      const link = chain + 1;
      /** @param {unknown[]} values */
      const run = (...values) => runLink(id, link, () => action.apply(window, values));
      /** @type {number} */
      const id = start(run, delay, ...rest);
      if (!(delay > longestDelay) && link <= longestChain) pending.add(id);
      return id;
    };
  }
  for (const name of /** @type {const} */ (["clearTimeout", "clearInterval"])) {
    const clear = window[name];
    window[name] = (id) => {
      pending.delete(id);
      clear(id);
    };
  }
  // Frames are numbered apart from timers, so theirs are kept as negative numbers.
  const { requestAnimationFrame, cancelAnimationFrame } = window;
  window.requestAnimationFrame = (action) => {
    const link = chain + 1 / framesPerLink;
    /** @type {number} */
    const id = requestAnimationFrame((time) => runLink(-id, link, () => action(time)));
    if (link <= longestChain) pending.add(-id);
    return id;
  };
  window.cancelAnimationFrame = (id) => {
    pending.delete(-id);
    cancelAnimationFrame(id);
  };
  window.Worker = new Proxy(Worker, {
    construct(...values) {
      workers++;
      return Reflect.construct(...values);
    },
  });

  // The browser refuses these too, but with an error in the page's place.
  window.navigation?.addEventListener("navigate", (event) => {
    if (window === top && !/^https?:/.test(event.destination.url)) event.preventDefault();
  });

  // What is shown counts again, so that a page which only reveals its text is seen to change.
  /** @param {Element | ShadowRoot | null | undefined} root @returns {number} */
  const sizeOf = (root) => {
    let size = root?.textContent.length ?? 0;
    for (const element of root?.querySelectorAll("*") ?? []) {
      size += sizeOf(element.shadowRoot) + sizeOf(/** @type {HTMLIFrameElement} */ (element).contentDocument?.body);
      if (element.checkVisibility?.({ visibilityProperty: true, opacityProperty: true })) size++;
    }
    return size;
  };
  const shown = () => document.body?.innerText.length;
  const state = () => [sizeOf(document.body), document.readyState === "loading", pending.size, workers, shown()];
  Object.defineProperty(window, "__forageState", { value: state });
})();
