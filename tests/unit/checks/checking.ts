import { asTableNode } from "../../../src/model/kinds.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { checksOf } from "../../../src/model/checks/list.ts";
import { verdictOf } from "../../../src/model/freshness/verdict.ts";
import { getByName } from "../../../src/model/workspace.ts";

export function verdictsOf({ workspace, analysis }: Session, name: string) {
  const node = asTableNode(getByName(workspace, name));
  return checksOf(node).map((check) => verdictOf(analysis, node, check));
}

export function checkStates(session: Session, name: string) {
  return verdictsOf(session, name).map(({ state }) => state);
}

export function checksInLastRun({ state }: Session) {
  return (state.value.runs.at(-1)?.checks ?? []).map(({ name, description, outcome }) => [name, description, outcome]);
}
