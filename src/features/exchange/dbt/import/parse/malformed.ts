import * as v from "valibot";
import { Refusal } from "../../../../../model/refusal.ts";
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
