import type { Session } from "../../core/session/session.ts";
import { statusOf } from "../../model/freshness/freshness.ts";
import { templateOf } from "../../model/graph/references.ts";
import { findNode, type NodeId } from "../../model/workspace.ts";
import { placeFault } from "../../sql/assist/engine-problem.ts";
import { findProblems, type Problem } from "../../sql/assist/problems.ts";
import { readReferences } from "../../sql/references/references.ts";
import { catalogFor, learn } from "./catalog.ts";
import { Shapes } from "./shapes.ts";

/** The faults that need no engine: those of the text, or else that of the last run. */
export function checkText(session: Session, sql: string, cell?: NodeId): Problem[] {
  if (isTemplate(session, cell)) return [];
  const hasRunAsItIs = cell !== undefined && statusOf(session.analysis, cell).state === "fresh";
  const problems = findProblems(sql, catalogFor(session, cell)).filter((each) => !(each.isDoubtful && hasRunAsItIs));
  return problems.length > 0 ? problems : lastFailure(session, sql, cell);
}

/** All the faults that show without running the query. Undefined where the engine cannot add to `checkText`. */
export async function checkWithEngine(
  session: Session,
  sql: string,
  cell?: NodeId,
  signal?: AbortSignal,
): Promise<Problem[] | undefined> {
  if (isTemplate(session, cell)) return undefined;
  const found = findProblems(sql, catalogFor(session, cell));
  if (found.some(({ isDoubtful }) => !isDoubtful)) return undefined;
  const binding = await new Shapes(session, signal).bind(sql, readReferences(sql));
  if (!binding) return undefined;
  if (binding.ok) return lastFailure(session, sql, cell);
  if (found.length > 0) return undefined;
  await learn(session, sql, signal);
  const problem = placeFault(sql, binding.fault, catalogFor(session, cell));
  return problem && [problem];
}

/** Its card says why it cannot run, and underlining a template as SQL would only bury that. */
function isTemplate({ workspace }: Session, id: NodeId | undefined): boolean {
  const node = id === undefined ? undefined : findNode(workspace, id);
  return node?.kind === "cell" && templateOf(node) !== undefined;
}

function lastFailure(session: Session, sql: string, cell: NodeId | undefined): Problem[] {
  if (cell === undefined || statusOf(session.analysis, cell).state !== "failed") return [];
  const { outcomes, runs } = session.state.value;
  const failure = outcomes[cell]?.failure;
  if (failure?.offset === undefined) return [];
  // The evidence ignores white space, which moves the offset.
  const ran = runs
    .flatMap(({ cells }) => cells)
    .findLast(({ node, outcome }) => node === cell && outcome.kind === "failed");
  const problem = ran?.sql === sql && placeFault(sql, failure, catalogFor(session, cell));
  return problem ? [problem] : [];
}
