import type { Session } from "../../core/session/session.ts";
import type { ChartSpec } from "../../model/chart.ts";
import type { BridgeEmbed } from "../../model/report/embed.ts";
import type { NodeId } from "../../model/workspace.ts";
import { attempt } from "../base/messages.svelte.ts";
import { showDetails } from "../base/route.svelte.ts";
import type { EmbedDraft } from "./embed-draft.svelte.ts";

/** `row` is a rowid of the node's table as it is now, and `column` an index of its columns. */
export type AddRequest =
  | { kind: "value"; node: NodeId; row: number; column: number }
  | { kind: "table"; node: NodeId }
  | { kind: "chart"; node: NodeId; chart: ChartSpec }
  | { kind: "parameter"; node: NodeId }
  | { kind: "bridge"; node: NodeId; embed: BridgeEmbed };

class Adding {
  shown = $state.raw<{ session: Session; draft: EmbedDraft }>();
  /** The report that was last open or added to. */
  lastReport: NodeId | undefined;

  readonly close = (): void => {
    this.shown = undefined;
  };
}

export const adding = new Adding();

/** Opens the dialog that adds something to a report, with this choice filled in. */
export function addToReport(session: Session, request: AddRequest): void {
  const { analysis } = session;
  void attempt(async () => {
    session.assertWritable();
    const { EmbedDraft } = await import("./embed-draft.svelte.ts");
    adding.shown = { session, draft: EmbedDraft.of(session, request, analysis) };
  });
}

/** Makes a report and goes to its page. */
export function createReport(session: Session): void {
  void attempt(async () => {
    const { addReport } = await import("../../features/report/embeds/reports.ts");
    showDetails(addReport(session));
  });
}
