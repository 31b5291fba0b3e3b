import type { Snapshot } from "../../core/snapshot.ts";
import { Store } from "../../core/store.ts";
import { statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { upstream } from "../../model/graph/graph.ts";
import { filesOf, versionOf } from "../../model/kinds.ts";
import { memoize } from "../../model/memoize.ts";
import { parseReport } from "../../model/report/syntax.ts";
import { getNode, type Cell, type NodeId, type Report } from "../../model/workspace.ts";
import type { Caution } from "./caution.ts";
import { knownToLack } from "./finders/finding.ts";

/** What has come of examining one fresh cell, or the figures of a report. */
export interface Examination {
  cautions: Caution[];
  /** Why it was not examined, as a sentence. Asking for it tries again. */
  gap?: string;
}

/** The examinations of a workspace or of one past run. They are never stored, so none can outlast its result. */
export class KnownCautions {
  readonly changes = new Store({});
  readonly #byCell = new Map<NodeId, Examination & { basis: number }>();
  readonly #numbers = new Map<string, number>();
  /** For each fresh node, a number that stands for it and all above it. The same result can come to rest on other rows. */
  readonly #bases = memoize((analysis: Analysis) => {
    const { workspace, outcomes, graph } = analysis;
    const bases = new Map<NodeId, number>();
    for (const [id, { state }] of analysis.statuses) {
      const node = getNode(workspace, id);
      if (state !== "fresh" && node.kind !== "report") continue;
      const inputs = graph.inputs.get(id)?.map((input) => bases.get(input));
      // A report's prose moves no figure, and a file with the same rows can have other formulas.
      const own =
        node.kind === "report"
          ? parseReport(node.text).map(({ source }) => source)
          : [versionOf(node, outcomes), outcomes[id]?.result?.evidence.sql, filesOf(node).map(({ sha256 }) => sha256)];
      const key = JSON.stringify([node.name, own, inputs, knownToLack(analysis, node)]);
      if (!this.#numbers.has(key)) this.#numbers.set(key, this.#numbers.size);
      bases.set(id, this.#numbers.get(key) ?? 0);
    }
    return bases;
  });

  /** Undefined where the cell is not fresh, or is still to be examined. */
  of(analysis: Analysis, id: NodeId): Examination | undefined {
    const known = this.#byCell.get(id);
    return known && known.basis === this.#bases(analysis).get(id) ? known : undefined;
  }

  /** Those of every fresh cell, or of a node and all above it, in the order of running. */
  cautions(analysis: Analysis, below?: NodeId): Caution[] {
    const all = examinable(analysis, below).flatMap(({ id }) => this.of(analysis, id)?.cautions ?? []);
    // One finding can lie under several reports.
    return [...new Map(all.map((caution) => [`${caution.node} ${caution.id}`, caution])).values()];
  }

  /** A card also shows what its cell causes in those below. */
  onCard(analysis: Analysis, id: NodeId): Caution[] {
    return [...this.#byCell.values()]
      .flatMap(({ cautions }) => cautions)
      .filter(({ node, cause, cell }) => !cell && (node === id || cause === id) && this.of(analysis, node));
  }

  record(analysis: Analysis, examinations: readonly [NodeId, Examination][]): void {
    for (const [id, examination] of examinations)
      this.#byCell.set(id, { ...examination, basis: this.#bases(analysis).get(id) ?? -1 });
    this.changes.update({});
  }
}

const knownBy = memoize<Snapshot["tables"], KnownCautions>(() => new KnownCautions());

export function knownCautions({ tables }: Pick<Snapshot, "tables">): KnownCautions {
  return knownBy(tables);
}

/** The fresh cells and the reports, in the order of running: all, or a node and those above it. */
export function examinable(analysis: Analysis, below?: NodeId): (Cell | Report)[] {
  const above = below === undefined ? undefined : upstream(analysis.graph, below);
  return analysis.graph.order
    .filter((id) => !above || above.has(id))
    .map((id) => getNode(analysis.workspace, id))
    .filter((node) => node.kind === "cell" || node.kind === "report")
    .filter(({ id, kind }) => kind === "report" || statusOf(analysis, id).state === "fresh");
}
