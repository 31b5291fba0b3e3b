import Code from "@lucide/svelte/icons/code";
import FileSpreadsheet from "@lucide/svelte/icons/file-spreadsheet";
import FileText from "@lucide/svelte/icons/file-text";
import SlidersHorizontal from "@lucide/svelte/icons/sliders-horizontal";
import Table from "@lucide/svelte/icons/table-2";
import { KINDS, NODE_KINDS } from "../../../model/kinds.ts";
import { counted } from "../../../model/wording.ts";
import type { Node } from "../../../model/workspace.ts";

/** The graph also draws a source's files. */
export type ShownKind = Node["kind"] | "file";

interface KindLook {
  word: string;
  icon: typeof Code;
  /** The page that its name leads to. */
  page: "details" | "report";
  /** Whether its card has a body that can be folded away. */
  folds: boolean;
  /** The graph's column, counted from the left. A node also stands to the right of all that it reads. */
  layer: number | "last";
  /** Around its name in a Mermaid flowchart. */
  brackets: [string, string];
}

export const KIND_LOOKS: Record<ShownKind, KindLook> = {
  file: { word: "File", icon: FileSpreadsheet, page: "details", folds: false, layer: 0, brackets: ["[/", "/]"] },
  source: { word: "Source", icon: Table, page: "details", folds: true, layer: 1, brackets: ["[(", ")]"] },
  cell: { word: "Cell", icon: Code, page: "details", folds: true, layer: 2, brackets: ["[", "]"] },
  parameter: {
    word: "Parameter",
    icon: SlidersHorizontal,
    page: "details",
    folds: false,
    layer: 1,
    brackets: ["{{", "}}"],
  },
  // Reports end the chain, side by side, however few steps lead to each.
  report: { word: "Report", icon: FileText, page: "report", folds: true, layer: "last", brackets: ["[[", "]]"] },
};

export const OPEN_PAGE: Record<KindLook["page"], string> = { details: "Show details", report: "Open report" };

export function abilitiesOf(kind: ShownKind): (typeof KINDS)[Node["kind"]] | undefined {
  return kind === "file" ? undefined : KINDS[kind];
}

/** ["2 cells", "1 report"] */
export function countedKinds(nodes: readonly Node[], adjective = ""): string[] {
  return NODE_KINDS.flatMap((kind) => {
    const { length } = nodes.filter((node) => node.kind === kind);
    return length > 0 ? counted(length, adjective + kind) : [];
  });
}
