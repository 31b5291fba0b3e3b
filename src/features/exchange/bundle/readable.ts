import { textOf } from "../../../model/kinds.ts";
import type { Workspace } from "../../../model/workspace.ts";

/** A node's text, which a bundle also holds as a file of its own, for a person to read. */
export interface Readable {
  name: string;
  text: string;
}

export const READABLE = [
  { role: "cell", folder: "cells", extension: "sql", noun: "SQL" },
  { role: "report", folder: "reports", extension: "md", noun: "Markdown" },
] as const;

export function readablesOf({ nodes }: Workspace, role: "cell" | "report"): Readable[] {
  return nodes.flatMap((node) => (node.kind === role ? { name: node.name, text: textOf(node) ?? "" } : []));
}
