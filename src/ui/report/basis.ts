import { statusOf } from "../../model/freshness.ts";
import { isKept } from "../../model/history/kept.ts";
import { versionOf } from "../../model/outcomes.ts";
import type { LiveSession } from "../shell/live.svelte.ts";

/** All that a report's figures can depend on, apart from its text. */
export function basisOf({ analysis, runs }: LiveSession): string {
  const nodes = analysis.workspace.nodes.filter(({ kind }) => kind !== "report");
  return JSON.stringify([
    nodes.map((node) => [node.id, node.name, versionOf(node, analysis.outcomes), statusOf(analysis, node.id)]),
    // A bridge also depends on how rows are matched, and on the run that it starts from.
    nodes.map((node) => "grain" in node && node.grain),
    runs.filter(isKept).map(({ id, pin }) => [id, pin]),
  ]);
}
