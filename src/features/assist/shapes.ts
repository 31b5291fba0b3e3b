import type { Session } from "../../core/session/session.ts";
import { bindQuery, type Binding } from "../../engine/bind-query.ts";
import { standIn } from "../../engine/describe-query.ts";
import type { Scope } from "../../engine/scope.ts";
import { localClock } from "../../model/clock.ts";
import { statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { referencesOf, templateOf } from "../../model/graph/references.ts";
import { tableOf } from "../../model/outcomes.ts";
import type { Column } from "../../model/table.ts";
import { findByName, type Cell, type Node, type Workspace } from "../../model/workspace.ts";
import type { References } from "../../sql/references/references.ts";
import { checkSingleQuery } from "../../sql/statements/single-query.ts";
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

export function nodesNamedIn(workspace: Workspace, { tables, parameters }: References): Node[] {
  return [...new Set([...tables, ...parameters].flatMap(({ name }) => findByName(workspace, name) ?? []))];
}

/** The columns that tables will have once all has run, found on empty stand-ins. Undefined means "cannot tell". */
export class Shapes {
  readonly #session: Session;
  readonly #analysis: Analysis;
  readonly #signal: AbortSignal | undefined;
  readonly #found = new Map<Node, Columns>();

  constructor(session: Session, signal?: AbortSignal) {
    this.#session = session;
    this.#analysis = session.analysis;
    this.#signal = signal;
  }

  async columnsOf(node: Node): Promise<Columns> {
    const { outcomes, graph } = this.#analysis;
    if (node.kind !== "cell" || statusOf(this.#analysis, node.id).state === "fresh") {
      return tableOf(node, outcomes)?.columns;
    }
    if (graph.cycles.has(node.id) || templateOf(node)) return undefined;
    if (!this.#found.has(node)) this.#found.set(node, await this.#describe(node));
    return this.#found.get(node);
  }

  async bind(sql: string, references: References): Promise<Binding | undefined> {
    const scope = await this.#scopeFor(references);
    return scope && this.#bindIn(scope, sql);
  }

  async #describe(cell: Cell): Promise<Columns> {
    const scope = await this.#scopeFor(referencesOf(cell));
    if (!scope) return undefined;
    const inputs = JSON.stringify([scope.tables, scope.parameters]);
    const known = described.get(cell);
    if (known?.inputs === inputs) return known.columns;
    const binding = await this.#bindIn(scope, cell.sql);
    const columns = binding?.ok ? binding.columns : undefined;
    if (binding) described.set(cell, { inputs, columns });
    return columns;
  }

  async #scopeFor(references: References): Promise<Scope | undefined> {
    const { workspace } = this.#analysis;
    // An unknown parameter would bind as NULL.
    if (references.parameters.some(({ name }) => findByName(workspace, name)?.kind !== "parameter")) return undefined;
    const scope: Scope = { tables: [], parameters: [], clock: localClock(this.#session.host.now()) };
    for (const input of nodesNamedIn(workspace, references)) {
      if (input.kind === "parameter") {
        scope.parameters.push(input);
        continue;
      }
      const columns = await this.columnsOf(input);
      const table = columns && standIn(columns);
      if (!table) return undefined;
      scope.tables.push({ name: input.name, table, columns });
    }
    return scope;
  }

  async #bindIn(scope: Scope, sql: string): Promise<Binding | undefined> {
    // The engine does one thing at a time, and a person's own task comes first.
    if (this.#signal?.aborted || this.#session.state.value.task) return undefined;
    const checked = checkSingleQuery(sql);
    // A PIVOT can take its columns from the rows, and runs its input to find them.
    if (!checked.ok || hasPivot(sql)) return undefined;
    const binding = await bindQuery(this.#session.host.engine, checked.query, scope);
    // A table whose name is computed is found only by running.
    return binding.ok || binding.fault.missingTable === undefined ? binding : undefined;
  }
}
