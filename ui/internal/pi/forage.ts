// Written by `forage pi install`, which replaces this file; `forage pi uninstall` removes it.
//
// It only connects Pi to the forage program, which owns the tools' schemas, logic and text.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { createInterface } from "node:readline";
import { isDeepStrictEqual, stripVTControlCharacters } from "node:util";
import { validateToolArguments } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { type Component, Text } from "@earendil-works/pi-tui";

const INSTALLED_AT = "{{binary}}";
const CODEX_PROVIDER = "openai-codex";
const LIST_TIMEOUT_MS = 15_000;
const STOP_TIMEOUT_MS = 4000; // forage takes up to 3 s to close its library
const PROGRESS_LINES = 4;

type Arguments = Record<string, unknown>;
type Schema = { required?: string[] };
type Details = {
  summary?: string;
  failure?: { kind: string; message: string };
  warnings?: string[];
  failedQueryCount?: number;
  weak?: boolean;
  providers?: { ok: boolean }[];
  pages?: { ok: boolean }[];
};
type Block = { type: "text"; text: string } | { type: "image"; data: string; mimeType: string };
type Result = { content: Block[]; details: Details; isError?: boolean };
type Tool = ToolDefinition<Schema, Details | undefined>;
type Definition = Pick<Tool, "name" | "label" | "description" | "promptSnippet" | "promptGuidelines" | "parameters">;
type Listing = Partial<Result> & { tools?: Definition[]; warnings?: string[] };
type Call = { finish(result: Result): void; update?(update: Result): void };

const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Finds the program where it was installed from, else on the PATH. */
function binary(): string {
  const name = process.platform === "win32" ? "forage.exe" : "forage";
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const found = [INSTALLED_AT, ...folders.map((folder) => join(folder, name))].find((path) => existsSync(path));
  if (found) return found;
  throw new Error(
    `The forage program is no longer at ${INSTALLED_AT}, nor on the PATH. ` +
      `Put it back, or run \`forage pi install\` from its new place and then /reload.`,
  );
}

// Returned rather than thrown, since Pi drops the details of a throw.
function failure(kind: string, message: string): Result {
  return {
    content: [{ type: "text", text: `FAILED: [${kind}] ${message}` }],
    details: { failure: { kind, message } },
    isError: true,
  };
}

/** The session's `forage --tool` process, started on first use and again after it dies. */
class Resident {
  private running?: { child: ChildProcessWithoutNullStreams; calls: Map<string, Call> };
  private lastId = 0;

  call(request: object | Promise<object>, signal?: AbortSignal, update?: Call["update"]): Promise<Result> {
    return new Promise<Result>((resolve) => {
      signal?.throwIfAborted();
      const { child, calls } = (this.running ??= this.start());
      const id = String(++this.lastId);
      const send = (line: object) => child.stdin.write(`${JSON.stringify({ id, ...line })}\n`);
      const finish = (result: Result) => {
        calls.delete(id);
        signal?.removeEventListener("abort", cancel);
        resolve(result);
      };
      const cancel = () => {
        send({ cancel: true });
        finish(
          signal?.reason?.name === "TimeoutError"
            ? failure("timeout", "forage did not answer in time. Run /reload to restart it.")
            : failure("unknown", "Cancelled."),
        );
      };
      calls.set(id, { finish, update });
      signal?.addEventListener("abort", cancel);
      void Promise.resolve(request).then(
        (line) => calls.has(id) && send(line),
        (error) => finish(failure("unknown", messageOf(error))),
      );
    }).catch((error) => failure("unknown", signal?.aborted ? "Cancelled." : messageOf(error)));
  }

  private start() {
    const child = spawn(binary(), ["--tool"], { windowsHide: true });
    const running = { child, calls: new Map<string, Call>() };
    const end = (message: string) => {
      if (this.running === running) this.running = undefined;
      for (const call of running.calls.values()) call.finish(failure("transport", message));
    };
    let complaint = "";
    child.on("error", (error) =>
      end(`forage could not start (${error.message}). Install it again, then run \`forage pi install\`.`),
    );
    child.on("close", (code, signal) =>
      end(
        `forage stopped (${oneLine(`${signal ?? `exit ${code}`} ${complaint}`)}). ` +
          "It restarts with the next call, so try again.",
      ),
    );
    child.stdin.on("error", () => {}); // "close" reports it
    child.stderr.setEncoding("utf8").on("data", (text: string) => (complaint = (complaint + text).slice(0, 200)));
    createInterface({ input: child.stdout }).on("line", (line) => {
      try {
        const reply: { id: string; result?: Result; update?: Result } = JSON.parse(line);
        if (reply.result) running.calls.get(reply.id)?.finish(reply.result);
        else if (reply.update) running.calls.get(reply.id)?.update?.(reply.update);
      } catch {
        // A throw here would end Pi. The line may be the last of a process that was killed.
      }
    });
    return running;
  }

  async stop() {
    if (!this.running) return;
    const { child, calls } = this.running;
    this.running = undefined;
    // At the end of its input forage would finish these calls first.
    for (const id of calls.keys()) child.stdin.write(`${JSON.stringify({ id, cancel: true })}\n`);
    child.stdin.end();
    // On Windows any signal is a hard kill, which would lose what forage has yet to save.
    if (process.platform !== "win32") child.kill();
    await once(child, "close", { signal: AbortSignal.timeout(STOP_TIMEOUT_MS) }).catch(() => child.kill("SIGKILL"));
  }
}

function contextOf(ctx: ExtensionContext) {
  return {
    cwd: ctx.cwd,
    session: ctx.sessionManager.getSessionId(),
    sessionName: ctx.sessionManager.getSessionName(),
    projectTrusted: ctx.isProjectTrusted(),
    activeModel: ctx.model?.provider === CODEX_PROVIDER ? ctx.model.id : undefined,
    codexSignedIn: ctx.modelRegistry.getProviderAuthStatus(CODEX_PROVIDER).configured,
    textOnly: ctx.model && !ctx.model.input.includes("image"),
  };
}

async function requestFor(name: string, args: unknown, ctx: ExtensionContext) {
  const { unchecked, ...checked } = args as { unchecked?: Arguments };
  const codexToken = name.startsWith("codex_")
    ? await ctx.modelRegistry.getApiKeyForProvider(CODEX_PROVIDER)
    : undefined;
  return { name, arguments: { ...unchecked, ...checked }, context: { ...contextOf(ctx), codexToken } };
}

const isBlank = (value: unknown) => value === null || value === "" || (Array.isArray(value) && value.length === 0);

/**
 * Pi refuses a call that breaks the schema, or changes it: "" becomes the number 0. What to forgive is forage's
 * decision, so an optional argument of either kind passes through Pi under `unchecked`.
 */
function prepare(definition: Definition, given: unknown): Arguments {
  const { name, parameters } = definition;
  const tool = { ...definition, parameters: { ...parameters, required: [] } };
  const suitsPi = (key: string, value: unknown) => {
    try {
      const call = { type: "toolCall" as const, id: "", name, arguments: { [key]: value as never } };
      const checked: unknown = validateToolArguments(tool, call)[key];
      return isDeepStrictEqual(checked, value) || isDeepStrictEqual(checked, [value]);
    } catch {
      return false;
    }
  };
  const args: Arguments = {};
  const unchecked: Arguments = {};
  for (const [key, value] of Object.entries(given ?? {})) {
    if (parameters.required?.includes(key) || suitsPi(key, value)) args[key] = value;
    else unchecked[key] = value;
  }
  return Object.keys(unchecked).length > 0 ? { ...args, unchecked } : args;
}

const oneLine = (text: string) =>
  stripVTControlCharacters(text)
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ")
    .trim();

function show(value: unknown): string {
  const text =
    typeof value === "object" && value !== null ? Object.values(value).map(show).join(", ") : oneLine(String(value));
  return text.length > 160 ? `${text.slice(0, 159)}…` : text;
}

function renderers(label: string): Pick<Tool, "renderCall" | "renderResult"> {
  return {
    renderCall(args, theme) {
      const { query, url, urls, queries, ...options } = (args ?? {}) as Arguments;
      const subjects = [query, url, urls, queries]
        .flat()
        .filter(Boolean)
        .map((subject) => theme.fg("accent", show(subject)));
      const rest = Object.entries(options)
        .filter(([, value]) => !isBlank(value))
        .map(([name, value]) => `${show(name)}: ${show(value)}`);
      const head = [
        theme.fg("toolTitle", theme.bold(label)),
        ...(subjects.length === 1 ? subjects : []),
        ...rest.map((option) => theme.fg("muted", `· ${option}`)),
      ];
      const rows =
        subjects.length > 1 ? subjects.map((subject, i) => `${theme.fg("muted", `${i + 1}.`)} ${subject}`) : [];
      return new Text([head.join(" "), ...rows].join("\n"), 0, 0);
    },
    renderResult({ content, details }, { expanded, isPartial }, theme, { isError, keyHint }) {
      const text = content
        .map((part) => (part.type === "text" ? part.text : ""))
        .join("\n")
        .trim();
      if (isPartial) {
        const progress = new Text(theme.fg("muted", text), 0, 0);
        return expanded
          ? progress
          : {
              render: (width) => progress.render(width).slice(-PROGRESS_LINES),
              invalidate: () => progress.invalidate(),
            };
      }
      // A failure of Pi's own, such as a refused argument, has no summary, and its cause is below its first line.
      const line = details?.summary ? oneLine(details.summary) : show(text.split("\n\n")[0]);
      const partly =
        details?.failedQueryCount ||
        details?.weak ||
        [...(details?.providers ?? []), ...(details?.pages ?? [])].some(({ ok }) => !ok);
      const colour = isError ? "error" : partly ? "warning" : "success";
      if (line === text || (isError && expanded)) return new Text(theme.fg(colour, text), 0, 0);
      return new Text(
        theme.fg(colour, line) +
          (expanded ? `\n\n${theme.fg("toolOutput", text)}` : `  ${keyHint("app.tools.expand", "to expand")}`),
        0,
        0,
      );
    },
  };
}

function tell(ctx: ExtensionContext, message: string, level: "info" | "warning" | "error") {
  if (ctx.hasUI) ctx.ui.notify(message, level);
  else writeSync(level === "info" && ctx.mode === "print" ? 1 : 2, `${message}\n`);
}

/** Runs a forage command to its end and returns what it printed. With `terminal`, the user sees it instead. */
async function run(ctx: ExtensionContext, args: string[], terminal = false): Promise<string> {
  const host = [`--session=${ctx.sessionManager.getSessionId()}`, `--project-trusted=${ctx.isProjectTrusted()}`];
  const child = spawn(binary(), [...host, ...args], {
    cwd: ctx.cwd,
    stdio: terminal ? ["inherit", "inherit", "pipe"] : ["ignore", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream?.setEncoding("utf8").on("data", (text: string) => (output += text));
  const [code, signal] = await once(child, "close");
  if (code !== 0) throw new Error(output.trim() || `forage stopped (${signal ?? `exit ${code}`}).`);
  return output.trim();
}

const NOTHING: Component = { render: () => [], invalidate() {} };
const ignore = () => {};

/** Lends the terminal to forage, then puts the brief of what the user pinned there in the editor. */
async function visit(ctx: ExtensionContext, args: string[]): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "forage-brief-"));
  const brief = join(folder, "brief.md");
  let outcome = Promise.resolve("");
  await ctx.ui.custom<void>((tui, _theme, _keys, done) => {
    tui.stop();
    process.on("SIGINT", ignore); // a ctrl+c meant for forage reaches Pi too
    outcome = run(ctx, [`--brief=${brief}`, ...args], true);
    void outcome.catch(ignore).then(() => {
      process.off("SIGINT", ignore);
      tui.start();
      tui.requestRender(true);
      done();
    });
    return NOTHING;
  });
  const pinned = existsSync(brief) ? readFileSync(brief, "utf8").trim() : "";
  rmSync(folder, { recursive: true, force: true });
  if (pinned) ctx.ui.setEditorText(`${`${ctx.ui.getEditorText()}\n\n${pinned}`.trim()}\n\n`);
  return outcome;
}

async function reset(ctx: ExtensionContext): Promise<string> {
  if (!ctx.hasUI) throw new Error("Resetting asks before it deletes. Run `forage settings reset` in a terminal.");
  const scope = await ctx.ui.select(
    "Delete which Codex settings file?",
    ctx.isProjectTrusted() ? ["project", "home"] : ["home"],
  );
  const path = join(scope === "project" ? ctx.cwd : homedir(), ".pi", "pi-codex-search.json");
  return scope && (await ctx.ui.confirm("Delete this file?", path))
    ? run(ctx, ["settings", "reset", scope, "--yes"])
    : "Nothing was deleted.";
}

export default function forage(pi: ExtensionAPI) {
  const resident = new Resident();
  let offered = new Map<string, Definition>();
  const warned = new Set<string>();
  let ended = false;
  const clashes = new Set<string>();
  const commands = new Map<string, string>();

  function warnOnce(ctx: ExtensionContext, warnings: string[]) {
    for (const warning of warnings) {
      if (!warned.has(warning)) tell(ctx, `forage: ${warning}`, "warning");
      warned.add(warning);
    }
  }

  function register(definition: Definition, exposure?: "hidden") {
    const { name, label, description, promptSnippet, promptGuidelines, parameters } = definition;
    const tool: Tool = {
      name,
      label,
      description,
      promptSnippet,
      parameters,
      exposure,
      promptGuidelines: promptGuidelines ?? undefined,
      annotations: { readOnlyHint: true, openWorldHint: true },
      prepareArguments: (args) => prepare(definition, args),
      async execute(_id, args, signal, onUpdate, ctx) {
        // The request is not awaited here, so that esc also works while Pi refreshes its token.
        const result = await resident.call(requestFor(name, args, ctx), signal, onUpdate);
        if (!ended) warnOnce(ctx, result.details.warnings ?? []);
        return result;
      },
      ...renderers(label),
    };
    pi.registerTool(tool);
  }

  /** Registers only what has changed, since any change can cost the model's prompt cache. */
  async function refresh(ctx: ExtensionContext) {
    if (ended) return;
    const listing: Listing = await resident.call(
      { name: "list", context: contextOf(ctx) },
      AbortSignal.timeout(LIST_TIMEOUT_MS),
    );
    if (ended) return;
    const warnings = listing.tools
      ? (listing.warnings ?? [])
      : [listing.details?.failure?.message ?? "Its list of tools cannot be read. Run `forage pi install` again."];
    warnOnce(ctx, warnings);
    if (!listing.tools) return;
    const before = offered;
    offered = new Map(listing.tools.map((tool) => [tool.name, tool]));
    warnOfClashes(ctx); // before ours can hide theirs
    for (const [name, tool] of before) if (!offered.has(name)) register(tool, "hidden");
    for (const [name, tool] of offered) if (JSON.stringify(tool) !== JSON.stringify(before.get(name))) register(tool);
  }

  /** Pi gives a tool's name to the first extension in silence, and numbers commands that share one. */
  function warnOfClashes(ctx: ExtensionContext) {
    const self = pi.getCommands().find(({ description }) => description === commands.get("/forage"))?.sourceInfo.path;
    const slashed = pi
      .getCommands()
      .map(({ name, sourceInfo }) => ({ name: `/${name.replace(/:\d+$/, "")}`, sourceInfo }));
    const holders = [...pi.getAllTools(), ...slashed].filter(({ name }) => offered.has(name) || commands.has(name));
    for (const [path, held = []] of Map.groupBy(holders, ({ sourceInfo }) => sourceInfo.path)) {
      if (path === self || clashes.has(path)) continue;
      clashes.add(path);
      const from = held[0]?.sourceInfo;
      const remedy = from?.origin === "package" ? `Run \`pi remove ${from.source}\`` : "Remove or disable it";
      tell(
        ctx,
        `forage: ${path} also registers ${held.map(({ name }) => name).join(", ")}, ` +
          `and may be used in forage's place. ${remedy}, then /reload.`,
        "warning",
      );
    }
  }

  function command(
    name: string,
    description: string,
    words: string[] | undefined,
    act: (text: string, ctx: ExtensionContext) => Promise<string>,
  ) {
    commands.set(`/${name}`, description);
    pi.registerCommand(name, {
      description,
      // A finished word gets no menu, which would swallow the first enter.
      getArgumentCompletions: (typed) =>
        words
          ?.filter((word) => word.startsWith(typed) && word !== typed)
          .map((word) => ({ value: word, label: word })) ?? null,
      async handler(typed, ctx) {
        const text = typed.trim();
        try {
          if (text && words && !words.includes(text))
            throw new Error(`/${name} takes ${words.join(" or ")}, or nothing to open the settings.`);
          const output = await act(text, ctx);
          if (output) tell(ctx, output, "info");
        } catch (error) {
          if (!ended) tell(ctx, messageOf(error), "error");
        }
        await refresh(ctx);
      },
    });
  }

  command("search", "Search providers and their API keys", ["status"], (word, ctx) =>
    ctx.mode === "tui" && !word ? visit(ctx, ["settings", "providers"]) : run(ctx, ["keys", "list"]),
  );
  command("codex-search-settings", "Codex search settings", ["status", "reset"], (word, ctx) => {
    if (word === "reset") return reset(ctx);
    return ctx.mode === "tui" && !word ? visit(ctx, ["settings", "codex"]) : run(ctx, ["settings", "status", "codex"]);
  });
  command(
    "forage",
    "Search and read the web yourself; what you pin comes back to the editor",
    undefined,
    (query, ctx) =>
      ctx.mode === "tui" ? visit(ctx, query ? ["open", "--", query] : []) : run(ctx, ["settings", "status"]),
  );

  // Tools are registered here rather than at load, where a clash of names would end Pi.
  pi.on("session_start", (_event, ctx) => {
    ended = false;
    return refresh(ctx);
  });
  pi.on("resources_discover", (_event, ctx) => warnOfClashes(ctx)); // by now the others have registered too
  pi.on("before_agent_start", (_event, ctx) => refresh(ctx));
  pi.on("turn_end", (event, ctx) => (event.toolResults.length > 0 ? refresh(ctx) : undefined));
  pi.on("session_shutdown", () => {
    ended = true;
    return resident.stop();
  });
}
