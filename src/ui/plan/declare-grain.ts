import { runChecks } from "../../core/run/run-checks.ts";
import type { Session } from "../../core/session/session.ts";
import type { NodeId } from "../../model/workspace.ts";
import { attempt } from "../base/messages.svelte.ts";

/** Sets a grain and checks it, or takes it away. */
export function declareGrain(session: Session, node: NodeId, grain: string[] | undefined): void {
  void attempt(async () => {
    session.edit({ kind: "annotate", node, changes: { grain } });
    if (grain) await runChecks(session, node);
  });
}
