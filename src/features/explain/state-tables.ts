import { build, checkedQuery, type QueryRequest, type TableSource } from "../../core/evaluate.ts";
import { isEngineTrouble, QueryError } from "../../engine/errors.ts";
import type { Scope, ScopeTable } from "../../engine/scope.ts";
import { referencesOf } from "../../model/graph/references.ts";
import { ignoresRowOrder } from "../../model/graph/row-order.ts";
import { isTableNode } from "../../model/kinds.ts";
import { sameName } from "../../sql/names.ts";
import { computeFigure, readFigure, type Chain } from "./queries/read-figure.ts";
import type { SourceStage } from "./queries/stages.ts";
import type { RunPair } from "./run-pair.ts";
import type { BridgeChange } from "./steps/bridge.ts";
import type { FigureValue } from "./steps/figure-value.ts";
import {
  CannotRun,
  isCellPlan,
  plansIn,
  type CellTablePlan,
  type IntermediateStates,
  type TablePlan,
} from "./steps/intermediate-states.ts";

/**
 * Computes states between two runs, from the stored tables of all that a state shares with a run. The rest goes into
 * tables of its own, so that the live caches are never written.
 */
export class StateTables {
  readonly #runs: RunPair;
  readonly #states: IntermediateStates;
  readonly #stages: ReadonlyMap<BridgeChange, SourceStage | undefined>;
  readonly #built = new Map<number, ScopeTable>();

  constructor(runs: RunPair, states: IntermediateStates, stages: ReadonlyMap<BridgeChange, SourceStage | undefined>) {
    this.#runs = runs;
    this.#states = states;
    this.#stages = stages;
    runs.onClose(() => this.#keepOnly([]));
  }

  async read(plan: TablePlan): Promise<FigureValue> {
    const { snapshot, question, control } = this.#runs;
    const { engine } = snapshot;
    const plans = [...plansIn(plan)];
    await this.#keepOnly(plans);
    // The engine is free to plan one query otherwise than several, which only a cell that minds the order can tell.
    const ignoresOrder = plans.every((each) => !isCellPlan(each) || ignoresRowOrder(each.node));
    if (isCellPlan(plan) && ignoresOrder && !(await this.#ready(plan))) {
      try {
        const chain = await this.#chain(plan);
        return await snapshot.memory.retrying(control.signal, () =>
          computeFigure(engine, chain, question, control.signal),
        );
      } catch (error) {
        // Running the cells one by one tells which of them fails.
        if (!(error instanceof QueryError) || isEngineTrouble(error)) throw error;
      }
    }
    return readFigure(engine, await this.table(plan), question, control.signal);
  }

  /** The whole table, as a run would make it. It lasts until `read` is asked for a state that lacks it. */
  async table(plan: TablePlan): Promise<ScopeTable> {
    const ready = await this.#ready(plan);
    if (ready) return ready;
    const built = isCellPlan(plan) ? await this.#run(plan) : await this.#copy(plan);
    this.#built.set(plan.key, built);
    return built;
  }

  requestOf({ node, inputs, parameters, clock, asWritten }: CellTablePlan): QueryRequest {
    const plans = new Map(inputs.map(({ name, plan }) => [{ ...plan.node, name }, plan]));
    const tables: TableSource = async (input) => {
      const plan = plans.get(input);
      return plan && this.table(plan);
    };
    const { signal } = this.#runs.control;
    return { query: node, inputs: [...parameters, ...plans.keys()], tables, clock, asWritten, signal };
  }

  stageOf(plan: TablePlan): SourceStage | undefined {
    return !isCellPlan(plan) && plan.upTo ? this.#stages.get(plan.upTo) : undefined;
  }

  async #ready(plan: TablePlan): Promise<ScopeTable | undefined> {
    const side = this.#states.storedIn(plan);
    const node = side && this.#states.pairing.twins.get(plan.id)?.[side];
    return this.#built.get(plan.key) ?? (side && isTableNode(node) ? this.#runs.open(side, node) : undefined);
  }

  async #copy(plan: TablePlan): Promise<ScopeTable> {
    const { snapshot, control, scratch } = this.#runs;
    const stage = this.stageOf(plan);
    if (!stage) throw new Error(`${plan.node.name} has no table in this state.`);
    const { table } = await scratch.store(snapshot.engine, stage.sql, control.signal);
    return { table: { data: table }, columns: stage.columns };
  }

  async #run(plan: CellTablePlan): Promise<ScopeTable> {
    // A fault in an input is that input's own.
    for (const input of plan.inputs) await this.table(input.plan);
    return build(this.#runs.snapshot, this.requestOf(plan)).catch((error: unknown) => {
      if (!(error instanceof QueryError) || isEngineTrouble(error)) throw error;
      const name = this.#states.pairing.twins.get(plan.id)?.after?.name ?? plan.node.name;
      // The engine's own words can quote a row's values, and these may end up in a report.
      const column = /^(?:Referenced column|.* does not have a column named) "(.*?)"/.exec(error.message)?.[1];
      throw new CannotRun(plan.id, column ? `${name} finds no column ${column}` : `${name} cannot run`);
    });
  }

  /** Takes in each cell that is read once, and whose names and clock are those of the last. */
  async #chain(last: CellTablePlan): Promise<Chain> {
    const cells = [...plansIn(last)].filter(isCellPlan);
    const mentions = cells.flatMap(({ node, inputs }) =>
      referencesOf(node).tables.map(({ name }) => inputs.find((input) => sameName(input.name, name))?.plan),
    );
    const joinsIn = (plan: CellTablePlan): boolean =>
      this.#states.namesAgree(plan, last) &&
      plan.asWritten === last.asWritten &&
      (plan.clock === last.clock || !referencesOf(plan.node).readsClock) &&
      mentions.filter((mentioned) => mentioned === plan).length === 1;

    const scope: Scope = { tables: [], parameters: [], clock: last.clock, asWritten: last.asWritten };
    const views: Chain["views"] = [];
    const taken = new Set<TablePlan>();
    const take = async (cell: CellTablePlan): Promise<string> => {
      scope.parameters.push(...cell.parameters);
      for (const { name, plan } of cell.inputs) {
        if (taken.has(plan)) continue;
        taken.add(plan);
        const stage = this.stageOf(plan);
        if (stage) scope.tables.push({ name, table: { data: `(${stage.sql})` }, columns: stage.columns });
        else if (isCellPlan(plan) && joinsIn(plan) && !(await this.#ready(plan))) {
          views.push({ name, query: await take(plan) });
        } else scope.tables.push({ name, ...(await this.table(plan)) });
      }
      return checkedQuery(cell.node, cell.parameters);
    };
    return { query: await take(last), scope, views };
  }

  async #keepOnly(plans: readonly TablePlan[]): Promise<void> {
    for (const [key, { table }] of this.#built) {
      if (plans.some((plan) => plan.key === key)) continue;
      this.#built.delete(key);
      await this.#runs.snapshot.tables.discard(table);
    }
  }
}
