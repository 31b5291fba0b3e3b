import { canonical, withSortedKeys } from "../../../model/canonical.ts";
import { giveWay } from "../../../model/pace.ts";

/**
 * The text that `canonical` gives, with pauses. What lies `whole` levels down is written in one go.
 * `level` is how deep the value itself lies.
 */
export async function pacedJson(value: unknown, whole: number, indent = 0, level = 0): Promise<string> {
  const breakAt = (depth: number): string => (indent > 0 ? `\n${" ".repeat(indent * depth)}` : "");
  if (level >= whole || value === null || typeof value !== "object") {
    await giveWay();
    return canonical(value ?? null, indent).replaceAll("\n", breakAt(level));
  }
  const isList = Array.isArray(value);
  const entries = isList
    ? [...value.entries()]
    : Object.entries(withSortedKeys(value)).filter(([, each]) => each !== undefined);
  const members: string[] = [];
  for (const [key, each] of entries) {
    const label = isList ? "" : `${JSON.stringify(key)}:${indent > 0 ? " " : ""}`;
    members.push(breakAt(level + 1) + label + (await pacedJson(each, whole, indent, level + 1)));
  }
  const inside = members.length > 0 ? members.join() + breakAt(level) : "";
  return isList ? `[${inside}]` : `{${inside}}`;
}
