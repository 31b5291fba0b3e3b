import { dryRun, emptyTables, inputNodes } from "../../core/evaluate.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { BindResult } from "../../engine/bind-query.ts";
import { statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { templateOf } from "../../model/graph/references.ts";
import { isVariable, tableOf } from "../../model/kinds.ts";
import type { Column } from "../../model/table.ts";
import type { Cell, Node } from "../../model/workspace.ts";
import { hasPivot } from "../../sql/tokens.ts";

type Columns = readonly Column[] | undefined;

/** Cells are immutable, so an entry holds for as long as the cell's inputs have the same shape. */
const described = new WeakMap<Cell, { inputs: string; columns: Columns }>();

/** The best guess that needs no engine, which is good enough to suggest and not to object. */
export function lastKnownColumns(analysis: Analysis, node: Node): Columns {
  const built = tableOf(node, analysis.outcomes)?.columns;
  if (node.kind !== "cell" || statusOf(analysis, node.id).state === "fresh") return built;
  return described.get(node)?.columns ?? built;
}

/** The columns that tables will have once all has run, found on empty stand-ins. Undefined means "cannot tell". */
export class ExpectedColumns {
  readonly #snapshot: Snapshot;
  readonly #signal: AbortSignal | undefined;
  readonly #found = new Map<Node, Columns>();

  constructor(snapshot: Snapshot, signal?: AbortSignal) {
    this.#snapshot = snapshot;
    this.#signal = signal;
  }

  async of(node: Node): Promise<Columns> {
    const { analysis } = this.#snapshot;
    if (!this.#found.has(node)) {
      const isAhead = node.kind === "cell" && statusOf(analysis, node.id).state !== "fresh";
      this.#found.set(node, isAhead ? await this.#describe(node) : tableOf(node, analysis.outcomes)?.columns);
    }
    return this.#found.get(node);
  }

  /** What the query reads, as text to compare. Undefined where the columns of a table cannot be told. */
  async learnInputs(query: Cell): Promise<string | undefined> {
    const shapes: unknown[] = [];
    for (const input of inputNodes(this.#snapshot, query)) {
      shapes.push(input.name, isVariable(input) ? input.value : await this.of(input));
    }
    return shapes.includes(undefined) ? undefined : JSON.stringify(shapes);
  }

  async bind(query: Cell): Promise<BindResult | undefined> {
    if (!(await this.learnInputs(query))) return undefined;
    // The engine does one thing at a time, and a person's own task comes first.
    if (this.#signal?.aborted || this.#snapshot.isBusy()) return undefined;
    // A PIVOT can take its columns from the rows, and runs its input to find them.
    if (hasPivot(query.sql)) return undefined;
    const binding = await dryRun(this.#snapshot, { query, tables: emptyTables((node) => this.#found.get(node)) });
    // A table whose name is computed is found only by running.
    return binding?.ok || binding?.fault.missingTable === undefined ? binding : undefined;
  }

  async #describe(cell: Cell): Promise<Columns> {
    if (this.#snapshot.analysis.graph.cycles.has(cell.id) || templateOf(cell)) return undefined;
    const inputs = await this.learnInputs(cell);
    if (!inputs) return undefined;
    const known = described.get(cell);
    if (known?.inputs === inputs) return known.columns;
    const binding = await this.bind(cell);
    const columns = binding?.ok ? binding.columns : undefined;
    if (binding) described.set(cell, { inputs, columns });
    return columns;
  }
}
