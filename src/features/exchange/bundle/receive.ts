import type { Contents, WorkspaceState } from "../../../model/format/format.ts";
import type { Digests } from "../../../model/format/pinned-tables.ts";
import { asRecordOnly, pruned } from "../../../model/history/kept.ts";
import type { SourceRun } from "../../../model/history/runs.ts";
import { newId } from "../../../model/ids.ts";
import { isDerived, isTableNode, tableOf } from "../../../model/kinds.ts";
import { waitOf } from "../../../model/origins.ts";
import { sameEvidence, type Evaluation, type Outcome, type Outcomes } from "../../../model/outcomes.ts";
import { markOnArrival, trustIn, withVersionsRenamed } from "../../../model/received.ts";
import type { TableInfo } from "../../../model/table.ts";
import { EMPTY_SCRATCH, type NodeId, type Source } from "../../../model/workspace.ts";

function renamedRun(run: SourceRun, rename: (version: string) => string): SourceRun {
  const cells = run.cells.map(({ inputs, outcome, ...cell }) => ({
    ...cell,
    inputs: inputs.map((input) => ({ ...input, version: rename(input.version) })),
    outcome:
      outcome.kind === "succeeded"
        ? { ...outcome, table: { ...outcome.table, version: rename(outcome.table.version) } }
        : outcome,
  }));
  const checks = run.checks?.map((check) => ({ ...check, version: rename(check.version) }));
  const sources = run.sources?.map((each) => ({ ...each, version: rename(each.version) }));
  return { ...run, cells, ...(checks && { checks }), ...(sources && { sources }) };
}

/** Takes in a sender's workspace and its snapshots. What they share, they still share afterwards. */
class Receiver {
  readonly versions = new Map<string, string>();
  readonly #cached: ReadonlyMap<string, unknown>;
  readonly #sources = new Map<Source, Source>();
  readonly #outcomes = new Map<Outcome, Outcome>();

  constructor(states: readonly WorkspaceState[], cached: ReadonlyMap<string, unknown>) {
    this.#cached = cached;
    for (const { workspace, outcomes } of states) {
      for (const node of workspace.nodes) {
        const version = tableOf(node, outcomes)?.version;
        if (version !== undefined && !this.versions.has(version)) this.versions.set(version, newId());
      }
    }
  }

  readonly rename = (version: string): string => this.versions.get(version) ?? version;

  take({ workspace, outcomes }: WorkspaceState): WorkspaceState {
    const taken: Record<NodeId, Outcome> = {};
    for (const node of workspace.nodes.filter(isTableNode)) {
      const outcome = outcomes[node.id] && this.#outcome(outcomes[node.id]);
      if (outcome && isDerived(node)) taken[node.id] = outcome;
      else if (outcome?.checks) taken[node.id] = { checks: outcome.checks };
    }
    const nodes = workspace.nodes.map((node) => (isTableNode(node) && !isDerived(node) ? this.#source(node) : node));
    return { workspace: { ...workspace, nodes }, outcomes: taken };
  }

  #marked(table: TableInfo, hasRows: boolean): TableInfo {
    return { ...table, version: this.rename(table.version), received: markOnArrival(hasRows) };
  }

  #source(sent: Source): Source {
    if (waitOf(sent)) return { ...sent, table: { version: newId(), columns: sent.table.columns, rowCount: 0 } };
    const source = this.#sources.get(sent) ?? { ...sent, table: this.#marked(sent.table, true) };
    this.#sources.set(sent, source);
    return source;
  }

  #outcome(sent: Outcome): Outcome {
    const known = this.#outcomes.get(sent);
    if (known) return known;
    const { result, failure, discovered } = sent;
    const checks = sent.checks?.map((each): Evaluation => ({
      ...each,
      evidence: withVersionsRenamed(each.evidence, this.rename),
      received: true,
    }));
    const outcome: Outcome = { discovered, ...(checks && { checks }) };
    if (result) {
      const table = this.#marked(result.table, this.#cached.has(result.table.version));
      outcome.result = { ...result, table, evidence: withVersionsRenamed(result.evidence, this.rename) };
    }
    // The sender saw no failure where the same query on the same inputs also has a result.
    if (failure && !(result && sameEvidence(result.evidence, failure.evidence))) {
      outcome.failure = { ...failure, evidence: withVersionsRenamed(failure.evidence, this.rename) };
    }
    this.#outcomes.set(sent, outcome);
    return outcome;
  }
}

/** Showing a result that has no cache table would run the sender's SQL unasked. */
function withoutUncached(outcomes: Outcomes): Outcomes {
  const kept = Object.entries(outcomes).map(([id, outcome]): [NodeId, Outcome] => {
    const { result, ...rest } = outcome;
    return [id, trustIn(result?.table).isOwn ? rest : outcome];
  });
  return Object.fromEntries(kept);
}

/**
 * A bundle's contents with every table and verdict marked, and without the present results that have no cache table.
 * Each table gets a new version: a source's is derived from its file, so the sender's would pass for a reading here.
 */
export function receive<Cache>(
  sent: Contents,
  caches: ReadonlyMap<string, Cache>,
  digests: Digests = {},
): { contents: Contents; caches: Map<string, Cache>; digests: Digests } {
  const sentRuns = pruned(sent.runs);
  const reception = new Receiver([sent, ...sentRuns.flatMap(({ snapshot }) => snapshot ?? [])], caches);
  const { versions, rename } = reception;
  const { workspace, outcomes } = reception.take(sent);
  const runs = sentRuns.map(({ allowed, ...run }): SourceRun => {
    if (!run.snapshot) return renamedRun(asRecordOnly(run), rename);
    const then = reception.take(run.snapshot);
    const quiet = { ...then.workspace, autoRun: false, scratch: EMPTY_SCRATCH };
    return { ...renamedRun(run, rename), snapshot: { ...run.snapshot, ...then, workspace: quiet, received: true } };
  });
  const renamed = <Value>(byVersion: [string, Value][]): [string, Value][] =>
    byVersion.filter(([old]) => versions.has(old)).map(([old, value]) => [rename(old), value]);
  return {
    contents: { workspace, outcomes: withoutUncached(outcomes), runs },
    caches: new Map(renamed([...caches])),
    digests: Object.fromEntries(renamed(Object.entries(digests))),
  };
}
