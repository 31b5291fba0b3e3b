import { parse, type ScalarTag } from "yaml";
import { messageOf } from "../../../../../model/refusal.ts";
import { malformed, readText } from "./malformed.ts";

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
