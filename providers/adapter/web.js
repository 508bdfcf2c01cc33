// The parts of the web platform that adapters use, built on the natives in `host`.
// This file and contract.js run as the body of one function.

const { URL, URLSearchParams } = host.url;
const { Buffer } = host.buffer;

class DOMException extends Error {
  constructor(message, name = "Error") {
    super(message);
    this.name = name;
  }
}

const timeoutError = () => new DOMException("The operation timed out", "TimeoutError");

class AbortSignal {
  aborted = false;
  reason = undefined;
  onabort = null;
  listeners = new Set();

  addEventListener(type, listener) {
    if (type === "abort") this.listeners.add(listener);
  }
  removeEventListener(type, listener) {
    if (type === "abort") this.listeners.delete(listener);
  }
  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }
  static abort(reason) {
    return fire(new AbortSignal(), reason);
  }
  static timeout(delay) {
    const signal = new AbortSignal();
    host.timer(milliseconds(delay), true, () => fire(signal, timeoutError()));
    return signal;
  }
  static any(signals) {
    const any = new AbortSignal();
    for (const signal of signals) whenAborted(signal, () => fire(any, signal.reason));
    return any;
  }
}

function fire(signal, reason = new DOMException("This operation was aborted", "AbortError")) {
  if (signal.aborted) return signal;
  Object.assign(signal, { aborted: true, reason });
  for (const listener of [signal.onabort, ...signal.listeners])
    listener?.call(signal, { type: "abort", target: signal });
  return signal;
}

function whenAborted(signal, listener) {
  if (signal?.aborted) listener();
  else signal?.addEventListener("abort", listener);
}

class AbortController {
  signal = new AbortSignal();
  abort(reason) {
    fire(this.signal, reason);
  }
}

const milliseconds = (delay) => Math.max(0, delay | 0);

function schedule(repeat, callback, delay, ...args) {
  const timer = { ref: () => timer, unref: () => timer };
  const arm = () => {
    timer.id = host.timer(milliseconds(delay), false, () => {
      if (repeat) arm();
      callback(...args);
    });
  };
  arm();
  return timer;
}

const clearTimer = (timer) => host.cancel(timer?.id ?? 0);

/** Starts an operation of the host's, which `signal` can cancel. */
function abortable(signal, start) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const id = start(resolve, reject);
    whenAborted(signal, () => {
      host.cancel(id);
      reject(signal.reason);
    });
  });
}

function bytesOf(data) {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return data instanceof ArrayBuffer ? new Uint8Array(data) : bytesOf(Buffer.from(String(data ?? "")));
}

class TextEncoder {
  encoding = "utf-8";
  encode(text = "") {
    return bytesOf(String(text));
  }
}

class TextDecoder {
  constructor(label = "utf-8") {
    if (host.decode(bytesOf(""), label) === null) throw new RangeError(`The "${label}" encoding is not supported`);
    this.encoding = label.toLowerCase();
  }
  decode(data) {
    return host.decode(bytesOf(data), this.encoding);
  }
}

class Headers {
  #values = new Map();

  constructor(init) {
    for (const [name, value] of init?.[Symbol.iterator] ? init : Object.entries(init ?? {})) this.append(name, value);
  }
  append(name, value) {
    this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value);
  }
  set(name, value) {
    this.#values.set(name.toLowerCase(), String(value).trim());
  }
  get(name) {
    return this.#values.get(name.toLowerCase()) ?? null;
  }
  has(name) {
    return this.#values.has(name.toLowerCase());
  }
  delete(name) {
    this.#values.delete(name.toLowerCase());
  }
  forEach(visit) {
    for (const [name, value] of this) visit(value, name, this);
  }
  keys() {
    return this.#values.keys();
  }
  values() {
    return this.#values.values();
  }
  entries() {
    return this.#values.entries();
  }
  [Symbol.iterator]() {
    return this.entries();
  }
}

class Request {
  constructor(input, init) {
    const base = input instanceof Request ? input : { url: String(input), method: "GET", redirect: "follow" };
    this.url = new URL(base.url).href;
    this.method = (init?.method ?? base.method).toUpperCase();
    this.headers = new Headers(init?.headers ?? base.headers);
    for (const name of ["body", "signal", "redirect"]) this[name] = init?.[name] ?? base[name];
    if (this.headers.has("content-type")) return;
    if (typeof this.body === "string") this.headers.set("content-type", "text/plain;charset=UTF-8");
    if (this.body instanceof URLSearchParams)
      this.headers.set("content-type", "application/x-www-form-urlencoded;charset=UTF-8");
  }
}

class Response {
  #bytes;

  constructor(body, { status = 200, statusText = "", headers, url = "", redirected = false } = {}) {
    this.#bytes = bytesOf(body);
    Object.assign(this, {
      status,
      statusText,
      url,
      redirected,
      ok: status >= 200 && status < 300,
      headers: new Headers(headers),
    });
  }
  clone() {
    return new Response(this.#bytes, this);
  }
  async bytes() {
    return this.#bytes.slice();
  }
  async arrayBuffer() {
    return this.#bytes.slice().buffer;
  }
  async text() {
    return host.decode(this.#bytes, "utf-8");
  }
  async json() {
    return JSON.parse(await this.text());
  }
}

async function fetch(input, init) {
  const { method, url, headers, body, redirect, signal } = new Request(input, init);
  const reply = await abortable(signal, (resolve, reject) =>
    host.request(method, url, [...headers], bytesOf(body), redirect === "follow", (failure, value) =>
      failure ? reject(new TypeError(failure)) : resolve(value),
    ),
  );
  const response = new Response(reply.body, { ...reply, redirected: reply.url !== url.split("#")[0] });
  if (redirect === "error" && response.headers.has("location") && !response.ok)
    throw new TypeError("The request was redirected");
  return response;
}

function btoa(text) {
  const codes = Array.from(String(text), (character) => character.codePointAt(0));
  if (codes.some((code) => code > 255)) throw new DOMException("Invalid character", "InvalidCharacterError");
  return Buffer.from(codes).toString("base64");
}

const atob = (text) => Array.from(Buffer.from(String(text), "base64"), (code) => String.fromCharCode(code)).join("");

function show(value) {
  if (value instanceof Error) return value.name === "Error" ? value.message : String(value);
  try {
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  } catch {
    return "[object]";
  }
}

const log = (...values) => host.log(values.map(show).join(" "));
const started = Date.now();

Buffer.byteLength ??= (data) => bytesOf(data).length;
Buffer.isBuffer ??= (value) => value instanceof Buffer;
URL.parse ??= (...parts) => {
  try {
    return new URL(...parts);
  } catch {
    return null;
  }
};
URL.canParse ??= (...parts) => URL.parse(...parts) !== null;

Object.assign(globalThis, {
  AbortController,
  AbortSignal,
  Buffer,
  DOMException,
  Headers,
  Request,
  Response,
  TextDecoder,
  TextEncoder,
  URL,
  URLSearchParams,
  atob,
  btoa,
  fetch,
  global: globalThis,
  setTimeout: (...args) => schedule(false, ...args),
  setInterval: (...args) => schedule(true, ...args),
  setImmediate: (callback, ...args) => schedule(false, callback, 0, ...args),
  clearTimeout: clearTimer,
  clearInterval: clearTimer,
  clearImmediate: clearTimer,
  queueMicrotask: (callback) => void Promise.resolve().then(() => callback()),
  console: new Proxy({}, { get: () => log }),
  performance: { now: () => Date.now() - started },
  crypto: {
    randomUUID: () => host.uuid(),
    getRandomValues(array) {
      host.random(bytesOf(array));
      return array;
    },
  },
  process: {
    platform: host.platform,
    env: Object.fromEntries(
      Array.from(host.environ, (entry) => [entry.slice(0, entry.indexOf("=")), entry.slice(entry.indexOf("=") + 1)]),
    ),
  },
});
