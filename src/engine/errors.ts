import { messageOf, Refusal, type RefusalCode } from "../model/refusal.ts";
import { dialectAdvice } from "../sql/assist/foreign-functions.ts";
import { TOO_DEEP } from "../sql/statements/depth.ts";

/** The engine's refusal of a statement, in words for a person. */
export class QueryError extends Refusal {
  /** The table that the statement named and could not see, where that was the fault. */
  missingTable: string | undefined;
  /** The place of the fault in the statement. */
  offset: number | undefined;
}

/** Whether the engine has something against the statement itself, and did not just run short of memory. */
export function isObjection(error: unknown): error is QueryError {
  return error instanceof QueryError && error.code !== "out-of-memory";
}

/** A failure that says nothing about the query or the file at hand. */
export function isEngineTrouble(error: unknown): boolean {
  const codes: RefusalCode[] = ["cancelled", "out-of-memory", "engine-stopped", "engine-unavailable"];
  return error instanceof Refusal && codes.includes(error.code);
}

export function cancellation(): Refusal {
  return new Refusal("cancelled", "It was cancelled.");
}

export function isCancellation(error: unknown): boolean {
  return error instanceof Refusal && error.code === "cancelled";
}

const OUT_OF_MEMORY =
  "The query ran out of memory. Filter or group the rows earlier, and check that each join has a condition.";

export function outOfMemory(): QueryError {
  return new QueryError("out-of-memory", OUT_OF_MEMORY);
}

export function engineStopped(cause: string): Refusal {
  return new Refusal("engine-stopped", `The SQL engine stopped (${cause}) and has been restarted. Try again.`);
}

/** A statement with more FROM clauses than this can overflow the engine's own stack, which shows as any kind of trap. */
const MANY_BLOCKS = 200;

/** For the statement that stopped the engine, where its depth did: trying again would not help. */
export function stackOverflow(cause: string, statement: string): Refusal | undefined {
  const isOverflow =
    /^(Maximum call stack|too much recursion)/.test(cause) ||
    (statement.match(/\bfrom\b/gi)?.length ?? 0) > MANY_BLOCKS;
  return isOverflow && statement !== "" ? new Refusal("engine-stopped", TOO_DEEP) : undefined;
}

export function engineUnavailable(cause: string): Refusal {
  return new Refusal(
    "engine-unavailable",
    `The SQL engine could not start (${cause}). Your work is untouched. Check the connection, and try again or reload the page.`,
  );
}

const COLLATION_ADVICE =
  "Language collations need DuckDB's icu extension, which Whence does not have. Use COLLATE NOCASE or NOACCENT.";
const NEEDS_ZONES =
  /^(Unimplemented type for cast|No function matches).*WITH TIME ZONE|has a timestamp that is not UTC/;

const EXTENSION_ADVICE: Record<string, string> = {
  icu:
    "Time zones need DuckDB's icu extension, which Whence does not have. For a time with an offset, such as +02:00, " +
    "x::TIMESTAMPTZ::TIMESTAMP gives the time in UTC. For another zone, add its hours on that date: " +
    "x::TIMESTAMPTZ::TIMESTAMP + INTERVAL 2 HOUR. Do not cast such text straight to TIMESTAMP or DATE, which drops the offset.",
  json: "JSON needs DuckDB's json extension, which Whence does not have. Use regexp_extract or a STRUCT, or import the JSON as a file.",
  excel:
    "This needs DuckDB's excel extension, which Whence does not have. Use format() or strftime(), and drop workbooks on the page.",
};

/** Undefined where the error is not one of DuckDB's own, which means that the instance cannot be trusted further. */
export function readQueryError(error: unknown, statement: string): QueryError | undefined {
  const [, type, body = ""] = /^(?:([A-Za-z ]+) Error: )?(.*)$/s.exec(unwrapped(messageOf(error))) ?? [];
  if (type === "FATAL" || isCrash(error)) return undefined;
  const place = /\s*\n(LINE (\d+): )(.*)\n( *)\^\s*$/.exec(body);
  const message = body.slice(0, place?.index).trim();

  const missing = /^Table with name (.*?) does not exist!|^Cannot access file "(.*)" - file system/s.exec(message);
  const missingTable = missing?.[1] ?? missing?.[2];
  const failure = new QueryError(...explain(type, message, statement, missingTable));
  failure.missingTable = missingTable;
  if (place) {
    const [, label = "", line, excerpt = "", indent = ""] = place;
    failure.offset = locate(statement, Number(line), excerpt, indent.length - label.length);
  }
  return failure;
}

/** A syntax error in a statement that can be cancelled arrives as JSON. */
function unwrapped(text: string): string {
  if (!text.startsWith('{"exception_type"')) return text;
  const { exception_type: type, exception_message: message } = JSON.parse(text) as Record<string, string>;
  return `${type} Error: ${message}`;
}

function isCrash(error: unknown): boolean {
  const isTrap = error instanceof Error && ["RuntimeError", "RangeError", "InternalError"].includes(error.name);
  return isTrap || /^(Aborted\(|memory access out of bounds|Maximum call stack)/.test(messageOf(error));
}

/** DuckDB quotes the line, cut short with dots where it is long, and sets a caret under the fault. */
function locate(statement: string, line: number, excerpt: string, caret: number): number | undefined {
  const lineStart = statement.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  const cut = excerpt.startsWith("...") ? 3 : 0;
  const found = statement.indexOf(excerpt.slice(cut).replace(/\.\.\.$/, ""), lineStart);
  return found < 0 ? undefined : found + caret - cut;
}

function explain(
  type: string | undefined,
  message: string,
  statement: string,
  missingTable?: string,
): [code: RefusalCode, message: string] {
  if (missingTable !== undefined) return ["unknown-table", `There is no source or cell called ${missingTable}.`];
  if (type === "Out of Memory" || /^(Allocation failure|std::bad_alloc)/.test(message)) {
    return ["out-of-memory", OUT_OF_MEMORY];
  }
  if (message.includes("from an unnamed struct")) {
    return [
      "query-failed",
      "A column cannot hold (a, b) as one value. Remove the brackets, or name the fields: {a: 1, b: 2}.",
    ];
  }
  if (message.startsWith("Max expression depth limit")) return ["query-failed", TOO_DEEP];
  const extension = NEEDS_ZONES.test(message)
    ? "icu"
    : /(?:required extension '|exists in the )(\w+)/.exec(message)?.[1];
  if (extension === undefined) return ["query-failed", dialectAdvice(message, statement) ?? message];
  // DuckDB names the extension, and not what it is needed for.
  const isCollation = extension === "icu" && /\bcollate\s+(?![\s"]*(nocase|noaccent|nfc)\b)/i.test(statement);
  const advice = isCollation ? COLLATION_ADVICE : EXTENSION_ADVICE[extension];
  return ["needs-extension", advice ?? `This needs DuckDB's ${extension} extension, which Whence does not have.`];
}
