import { build, checkedQuery, type QueryRequest, type TableSource } from "../../core/evaluate.ts";
import { isEngineTrouble, QueryError } from "../../engine/errors.ts";
import type { Scope } from "../../engine/scope.ts";
import { referencesOf } from "../../model/graph/references.ts";
import { isTableNode } from "../../model/workspace.ts";
import { foldName } from "../../sql/names.ts";
import type { ComparedTable } from "../compare/queries/diff.ts";
import { computeFigure, readFigure, type Chain } from "./queries/read-figure.ts";
import type { Stage } from "./queries/stages.ts";
import type { Runs } from "./run-pair.ts";
import type { Change } from "./steps/bridge.ts";
import type { Reading } from "./steps/figure-value.ts";
import { CannotRun, isCellPlan, plansIn, type CellPlan, type Halfway, type Plan } from "./steps/intermediate-states.ts";
import { ignoresRowOrder } from "./steps/row-order.ts";

/** Computes states between two runs in tables of its own, from the stored tables of all that a state shares with a run. */
export class Workbench {
  readonly #runs: Runs;
  readonly #halfway: Halfway;
  readonly #stages: ReadonlyMap<Change, Stage | undefined>;
  readonly #built = new Map<number, ComparedTable>();

  constructor(runs: Runs, halfway: Halfway, stages: ReadonlyMap<Change, Stage | undefined>) {
    this.#runs = runs;
    this.#halfway = halfway;
    this.#stages = stages;
    runs.onClose(() => this.#keepOnly([]));
  }

  async read(plan: Plan): Promise<Reading> {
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
  async table(plan: Plan): Promise<ComparedTable> {
    const ready = await this.#ready(plan);
    if (ready) return ready;
    const built = isCellPlan(plan) ? await this.#run(plan) : await this.#copy(plan);
    this.#built.set(plan.key, built);
    return built;
  }

  requestOf({ node, inputs, parameters, clock, asWritten }: CellPlan): QueryRequest {
    const plans = new Map(inputs.map(({ name, plan }) => [{ ...plan.node, name }, plan]));
    const tables: TableSource = async (input) => {
      const plan = plans.get(input);
      return plan && this.table(plan);
    };
    const { signal } = this.#runs.control;
    return { query: node, inputs: [...parameters, ...plans.keys()], tables, clock, asWritten, signal };
  }

  async #ready(plan: Plan): Promise<ComparedTable | undefined> {
    const side = this.#halfway.storedIn(plan);
    const node = side && this.#halfway.pairing.twins.get(plan.id)?.[side];
    return this.#built.get(plan.key) ?? (side && isTableNode(node) ? this.#runs.open(side, node) : undefined);
  }

  #stageOf(plan: Plan): Stage | undefined {
    return !isCellPlan(plan) && plan.upTo ? this.#stages.get(plan.upTo) : undefined;
  }

  async #copy(plan: Plan): Promise<ComparedTable> {
    const { snapshot, control, scratch } = this.#runs;
    const stage = this.#stageOf(plan);
    if (!stage) throw new Error(`${plan.node.name} has no table in this state.`);
    const { table } = await scratch.store(snapshot.engine, stage.sql, control.signal);
    return { table: { data: table }, columns: stage.columns };
  }

  async #run(plan: CellPlan): Promise<ComparedTable> {
    // A fault in an input is that input's own.
    for (const input of plan.inputs) await this.table(input.plan);
    return build(this.#runs.snapshot, this.requestOf(plan)).catch((error: unknown) => {
      if (!(error instanceof QueryError) || isEngineTrouble(error)) throw error;
      const name = this.#halfway.pairing.twins.get(plan.id)?.after?.name ?? plan.node.name;
      // The engine's own words can quote a row's values, and these may end up in a report.
      const column = /^(?:Referenced column|.* does not have a column named) "(.*?)"/.exec(error.message)?.[1];
      throw new CannotRun(plan.id, column ? `${name} finds no column ${column}` : `${name} cannot run`);
    });
  }

  /** Takes in each cell that is read once, and whose names and clock are those of the last. */
  async #chain(last: CellPlan): Promise<Chain> {
    const cells = [...plansIn(last)].filter(isCellPlan);
    const mentions = cells.flatMap(({ node, inputs }) =>
      referencesOf(node).tables.map(
        ({ name }) => inputs.find((input) => foldName(input.name) === foldName(name))?.plan,
      ),
    );
    const joinsIn = (plan: CellPlan): boolean =>
      this.#halfway.namesAgree(plan, last) &&
      plan.asWritten === last.asWritten &&
      (plan.clock === last.clock || !referencesOf(plan.node).readsClock) &&
      mentions.filter((mentioned) => mentioned === plan).length === 1;

    const scope: Scope = { tables: [], parameters: [], clock: last.clock, asWritten: last.asWritten };
    const views: Chain["views"] = [];
    const taken = new Set<Plan>();
    const take = async (cell: CellPlan): Promise<string> => {
      scope.parameters.push(...cell.parameters);
      for (const { name, plan } of cell.inputs) {
        if (taken.has(plan)) continue;
        taken.add(plan);
        const stage = this.#stageOf(plan);
        if (stage) scope.tables.push({ name, table: { data: `(${stage.sql})` }, columns: stage.columns });
        else if (isCellPlan(plan) && joinsIn(plan) && !(await this.#ready(plan))) {
          views.push({ name, query: await take(plan) });
        } else scope.tables.push({ name, ...(await this.table(plan)) });
      }
      return checkedQuery(cell.node, cell.parameters);
    };
    return { query: await take(last), scope, views };
  }

  async #keepOnly(plans: readonly Plan[]): Promise<void> {
    for (const [key, { table }] of this.#built) {
      if (plans.some((plan) => plan.key === key)) continue;
      this.#built.delete(key);
      await this.#runs.snapshot.tables.discard(table);
    }
  }
}
