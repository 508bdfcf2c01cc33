// pi-search's adapter contract: what an adapter must look like, and what its methods are given.

class Invalid extends Error {}

const isText = (value) => typeof value === "string" && value.trim() !== "";
const textOf = (value) => (typeof value === "string" ? value : "");

function demand(condition, complaint) {
  if (!condition) throw new Invalid(complaint);
}

function defineProvider(shape) {
  demand(
    typeof shape === "object" && Object.keys(shape ?? {}).length > 0,
    "it must have `export default defineProvider({ … })`",
  );
  demand(
    !("create" in shape || "capabilities" in shape),
    "it has the pi-search 0.1 shape; migrate it by dropping `create` and `capabilities`, and putting " +
      "search(query, maxResults, ctx) or fetch(url, ctx) on the object itself",
  );
  for (const member of ["name", "label", "envVar"])
    demand(isText(shape[member]), `\`${member}\` must be a string that is not blank`);
  demand(shape.name.trim() !== "auto", "the name `auto` is reserved for the fallback order");
  demand(shape.keyless === undefined || typeof shape.keyless === "boolean", "`keyless` must be true or false");
  for (const method of ["search", "fetch"]) {
    const hint = `${method}Hint`;
    if (shape[method] === undefined) {
      demand(shape[hint] === undefined, `it has \`${hint}\` but no \`${method}\` method`);
    } else {
      demand(typeof shape[method] === "function", `\`${method}\` must be a function`);
      demand(isText(shape[hint]), `\`${method}\` needs a \`${hint}\`, which tells a model when to choose it`);
    }
  }
  demand(shape.search || shape.fetch, "it needs a `search` or a `fetch` method");
  return shape;
}

let adapter;
let signal;

function context(apiKey) {
  return { apiKey: apiKey || undefined, signal, request: fetch };
}

const methods = {
  async load(module) {
    await module({
      defineProvider,
      sleep: (delay, value, options) => abortable(options?.signal, (resolve) => setTimeout(resolve, delay, value).id),
      // A CommonJS file may hold its default export one level down.
      adopt: (file) => (adapter = defineProvider(file.default?.default ?? file.default)),
    });
    const { name, label, envVar, keyless, searchHint, fetchHint } = adapter;
    return { name, label, envVar, keyless, searchHint, fetchHint };
  },

  async search(apiKey, query, maxResults) {
    const reply = await adapter.search(query, maxResults, context(apiKey));
    demand(Array.isArray(reply?.results), "it must return { results: [ … ] }");
    return reply.results.map((hit) => ({
      title: textOf(hit?.title),
      url: textOf(hit?.url),
      snippet: textOf(hit?.snippet),
      publishedAt: textOf(hit?.publishedAt),
    }));
  },

  async fetch(apiKey, url) {
    const reply = await adapter.fetch(url, context(apiKey));
    demand(isText(reply?.text), "it must return { text } with some text in it");
    return { text: reply.text, title: textOf(reply.title), contentType: textOf(reply.contentType) };
  },
};

// oxlint-disable-next-line no-unused-vars -- machine.go returns it
const contract = {
  /** Always resolves, to the JSON that machine.decode reads. */
  async run(method, ...args) {
    signal = new AbortSignal();
    try {
      return JSON.stringify({ value: await methods[method](...args) });
    } catch (error) {
      return JSON.stringify({
        error: show(error) || "it threw an empty error",
        stack: textOf(error?.stack),
        invalid: error instanceof Invalid,
      });
    }
  },

  abort: (timedOut) => fire(signal, timedOut ? timeoutError() : undefined),
};
