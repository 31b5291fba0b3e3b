import { counted } from "../../../model/wording.ts";
import type { Node } from "../../../model/workspace.ts";

export const KIND_WORDS: Record<Node["kind"] | "file", string> = {
  file: "File",
  source: "Source",
  cell: "Cell",
  parameter: "Parameter",
  report: "Report",
};

/** ["2 cells", "1 report"] */
export function countedKinds(nodes: readonly Node[], adjective = ""): string[] {
  return Object.keys(KIND_WORDS).flatMap((kind) => {
    const { length } = nodes.filter((node) => node.kind === kind);
    return length > 0 ? counted(length, adjective + kind) : [];
  });
}
