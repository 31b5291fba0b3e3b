import * as v from "valibot";
import { parse, type ScalarTag } from "yaml";
import { messageOf, Refusal } from "../../../../../model/refusal.ts";
import { shown } from "../../../bundle/limits.ts";

export function malformed(path: string, cause: string, wayOut = "Correct it and drop the project again"): Refusal {
  return new Refusal("bad-dbt-project", `${shown(path)} cannot be read: ${cause}. ${wayOut}.`);
}

export function checked<Schema extends v.GenericSchema>(
  schema: Schema,
  raw: unknown,
  path: string,
  wayOut?: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, raw, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const place = shown(issue.path?.map(({ key }) => String(key)).join(" › ") ?? "its content");
  const wanted = { Array: "a list", Object: "a mapping", string: "text" }[issue.expected ?? ""];
  const fault =
    issue.input === undefined ? "is missing" : wanted ? `must be ${wanted}` : `cannot be ${shown(issue.received)}`;
  throw malformed(path, `${place} ${fault}`, wayOut);
}

const MEGABYTE = 1_000_000;

export async function readText(path: string, blob: Blob, mostMegabytes = 20): Promise<string> {
  if (blob.size > mostMegabytes * MEGABYTE) {
    throw malformed(path, `it is larger than ${mostMegabytes} MB`, "Drop the project without it");
  }
  const bytes = await blob.arrayBuffer().catch(() => {
    throw malformed(path, "it may have been moved or changed", "Drop the project again");
  });
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw malformed(path, "it is not UTF-8 text", "Save it as UTF-8 and drop the project again");
  }
}

function scalar(name: string, test: RegExp, resolve: (text: string) => unknown): ScalarTag {
  return { tag: `tag:yaml.org,2002:${name}`, default: true, test, resolve };
}

function integer(text: string): bigint {
  const size = BigInt(text.replace(/^[-+]|_/g, "").replace(/^0(?=\d)/, "0o"));
  return text.startsWith("-") ? -size : size;
}

/** As dbt's PyYAML reads them, which is neither of the library's schemas: `no` is false, but `n` and `1e3` are text. */
const SCALARS = [
  scalar("null", /^(~|null|Null|NULL|)$/, () => null),
  scalar("bool", /^(yes|Yes|YES|true|True|TRUE|on|On|ON)$/, () => true),
  scalar("bool", /^(no|No|NO|false|False|FALSE|off|Off|OFF)$/, () => false),
  scalar("int", /^[-+]?(0[0-7_]*|[1-9][\d_]*|0x[\da-fA-F][\da-fA-F_]*|0b[01][01_]*)$/, integer),
  scalar("float", /^([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?$/, (text) => Number(text.replaceAll("_", ""))),
];

export async function readYaml(path: string, blob: Blob): Promise<unknown> {
  const text = await readText(path, blob);
  try {
    const options = { customTags: SCALARS, merge: true, uniqueKeys: false, maxAliasCount: 10_000 };
    return parse(text, { ...options, schema: "failsafe", logLevel: "error" }) ?? {};
  } catch (error) {
    throw malformed(path, `it is not valid YAML (${messageOf(error).split("\n")[0].slice(0, 200).replace(/:$/, "")})`);
  }
}
