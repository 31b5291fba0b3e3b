import { isNumericType } from "../../../model/table.ts";
import type { Binder } from "../../../sql/binder/binder.ts";
import { wordSet } from "../../../sql/keywords.ts";
import { foldName } from "../../../sql/names.ts";
import type { Span } from "../../../sql/tokens.ts";
import type { Call, Case, Expression, Operation } from "../../../sql/tree/expressions.ts";
import { withoutBrackets } from "../../../sql/tree/walk.ts";
import { atomsIn, isAtom, isNothing, operandsOf } from "./operands.ts";
import type { Omission } from "./terms.ts";

/** A condition without which an addend puts nothing in. */
export interface Guard {
  holds: string;
  kind: Omission["kind"];
  span: Span;
}

/** One of the things that an expression adds up: its core, times its factors, where its guards hold. */
export interface Addend {
  /** An "atom" takes its value from rows. A "value" is computed from atoms, and cannot be taken apart. */
  kind: "atom" | "value" | "constant" | "rounding" | "ratio";
  core: Expression;
  /** The core's value. */
  sql: string;
  sign: 1 | -1;
  factors: { sql: string; divides: boolean; isConstant: boolean }[];
  /** Outermost first, so that each is asked only where SQL would ask it. */
  guards: Guard[];
}

/** Where an expression stands. */
export interface Setting {
  binder: Binder;
  /** Without weights, every value that flows in counts as an addend, whatever is done with it. */
  weighs: boolean;
  text(expression: Expression): Promise<string>;
  typeOf(sql: string): Promise<string>;
  /** Whether an atom is a sum or count of rows, here or above. */
  isSum(atom: Expression): Promise<boolean>;
}

const ROUNDS = wordSet("round round_even roundbankers floor ceil ceiling trunc");

function guarded(addends: readonly Addend[], ...guards: Guard[]): Addend[] {
  return addends.map((addend) => ({ ...addend, guards: [...guards, ...addend.guards] }));
}

function negated(addends: readonly Addend[]): Addend[] {
  return addends.map((addend) => ({ ...addend, sign: addend.sign > 0 ? -1 : 1 }));
}

/** It holds for text too. */
function isSomething(sql: string): string {
  return `${sql} IS NOT NULL AND TRY_CAST(${sql} AS DOUBLE) IS DISTINCT FROM 0`;
}

/** An expression as a sum of addends. Where the expression is NULL, so is the core of each whose guards hold. */
export class Addends {
  readonly #setting: Setting;

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  async of(written: Expression): Promise<Addend[]> {
    const node = this.#meant(written);
    if (this.#isConstant(node)) return this.#constant(node);
    if (isAtom(node)) return [await this.#whole("atom", node)];
    const taken =
      node.kind === "case"
        ? await this.#case(node)
        : node.kind === "operation"
          ? await this.#operation(node)
          : node.kind === "call"
            ? await this.#call(node)
            : node.kind === "cast"
              ? await this.#rounding(node, node.operand)
              : undefined;
    if (taken) return taken;
    if (this.#setting.weighs) return [await this.#whole("value", node)];
    const addends: Addend[] = [];
    for (const operand of operandsOf(node)) addends.push(...(await this.#operand(node, operand)));
    return addends.filter(({ kind }) => kind !== "constant");
  }

  /** Whether it adds up a sum or count. */
  async addsSums(expression: Expression): Promise<boolean> {
    for (const { kind, core } of await this.of(expression)) {
      if (kind === "atom" && (await this.#setting.isSum(core))) return true;
    }
    return false;
  }

  #meant(written: Expression): Expression {
    const node = withoutBrackets(written);
    const meaning = node.kind === "column" ? this.#setting.binder.resolve(node) : undefined;
    return meaning?.kind === "alias" ? this.#meant(meaning.item.expression) : node;
  }

  #isConstant(node: Expression): boolean {
    return atomsIn(node).every((atom) => {
      const meaning = atom.kind === "column" ? this.#setting.binder.resolve(atom) : undefined;
      return meaning?.kind === "alias" ? this.#isConstant(meaning.item.expression) : meaning?.kind === "none";
    });
  }

  async #sql(node: Expression): Promise<string> {
    return `(${await this.#setting.text(node)})`;
  }

  async #whole(kind: Addend["kind"], core: Expression): Promise<Addend> {
    return { kind, core, sql: await this.#sql(core), sign: 1, factors: [], guards: [] };
  }

  async #constant(node: Expression): Promise<Addend[]> {
    if (isNothing(node)) return [];
    const addend = await this.#whole("constant", node);
    return guarded([addend], { holds: isSomething(addend.sql), kind: "case", span: node });
  }

  /** The addends of an operand, which put in nothing where something else makes the whole NULL. */
  async #operand(node: Expression, operand: Expression): Promise<Addend[]> {
    const addends = await this.of(operand);
    if (operandsOf(node).length === 1 && !(node.kind === "cast" && node.isTry)) return addends;
    const holds = `${await this.#sql(node)} IS NOT NULL OR ${await this.#sql(operand)} IS NULL`;
    return guarded(addends, { holds, kind: "null", span: node });
  }

  /** Takes the first result whose condition holds. A condition of undefined always does. */
  async #choice(kind: Guard["kind"], arms: { when?: string; span: Span; result: Expression }[]): Promise<Addend[]> {
    const addends: Addend[] = [];
    const earlier: Guard[] = [];
    for (const { when, span, result } of arms) {
      const own = when ? [{ holds: when, kind, span }] : [];
      addends.push(...guarded(await this.of(result), ...earlier, ...own));
      earlier.push({ holds: `(${when}) IS NOT TRUE`, kind, span });
    }
    return addends;
  }

  async #case(node: Case): Promise<Addend[]> {
    const subject = node.operand ? `${await this.#sql(node.operand)} = ` : "";
    const arms = [];
    for (const { when, result } of node.branches)
      arms.push({ when: subject + (await this.#sql(when)), span: when, result });
    return this.#choice("case", [...arms, ...(node.otherwise ? [{ span: node, result: node.otherwise }] : [])]);
  }

  async #call(node: Call): Promise<Addend[] | undefined> {
    const name = foldName(node.name.value);
    const given = [...(node.receiver ? [node.receiver] : []), ...node.arguments];
    const [first, second, third] = given;
    if (ROUNDS.has(name)) return this.#rounding(node, first);
    if (name === "nullif") return this.#operand(node, first);
    if (name === "abs") return this.#scaled(await this.of(first), `sign(${await this.#sql(first)})`);
    if (name === "if") {
      const then = { when: await this.#sql(first), span: first, result: second };
      return this.#choice("case", [then, { span: node, result: third }]);
    }
    const takesFirst = name === "coalesce" || name === "ifnull";
    if (!takesFirst && name !== "greatest" && name !== "least") return undefined;
    const arms = [];
    for (const result of given) {
      const own = await this.#sql(result);
      arms.push({ when: takesFirst ? `${own} IS NOT NULL` : `${own} = ${await this.#sql(node)}`, span: node, result });
    }
    return this.#choice(takesFirst ? "coalesce" : "beaten", arms);
  }

  async #isNumber(node: Expression): Promise<boolean> {
    const meaning = node.kind === "column" ? this.#setting.binder.resolve(node) : undefined;
    const known = meaning?.kind === "column" ? meaning.column.type : undefined;
    return isNumericType(known ?? (await this.#setting.typeOf(await this.#sql(node))));
  }

  async #rounding(node: Expression, operand: Expression): Promise<Addend[] | undefined> {
    if (!this.#setting.weighs || !(await this.#isNumber(operand)) || !(await this.#isNumber(node))) return undefined;
    const sql = `(${await this.#sql(node)} - ${await this.#sql(operand)})`;
    const rest = { ...(await this.#whole("rounding", node)), sql };
    return [
      ...(await this.#operand(node, operand)),
      ...guarded([rest], { holds: `${sql} <> 0`, kind: "zero", span: node }),
    ];
  }

  async #operation(node: Operation): Promise<Addend[] | undefined> {
    const [left, right] = node.operands;
    if (node.operator === "*" || node.operator === "/") return this.#product(node, left, right);
    if (node.operator !== "+" && node.operator !== "-") return undefined;
    if (!right) return node.operator === "-" ? negated(await this.of(left)) : this.of(left);
    // The days between two dates are no sum.
    if (node.operator === "-" && this.#setting.weighs && !(await this.#isNumber(right))) return undefined;
    const [own, other] = [await this.#operand(node, left), await this.#operand(node, right)];
    return [...own, ...(node.operator === "-" ? negated(other) : other)];
  }

  /** With no `factor`, only the sign changes, and each amount keeps its size. */
  #scaled(addends: readonly Addend[], sql: string, factor?: Expression, divides = false): Addend[] {
    if (!this.#setting.weighs) return [...addends];
    const scaling = { sql, divides, isConstant: !factor || this.#isConstant(factor) };
    return addends.map((addend) => ({ ...addend, factors: [...addend.factors, scaling] }));
  }

  async #timesFactor(node: Operation, operand: Expression, factor: Expression): Promise<Addend[]> {
    const sql = await this.#sql(factor);
    const addends = this.#scaled(await this.#operand(node, operand), sql, factor, node.operator === "/");
    if (node.operator === "/") return addends;
    // A row that is 0 on both sides still gives its 0.
    const holds = `TRY_CAST(${sql} AS DOUBLE) IS DISTINCT FROM 0 OR TRY_CAST(${await this.#sql(operand)} AS DOUBLE) = 0`;
    return guarded(addends, { holds, kind: "zero", span: factor });
  }

  /** One side is taken apart, and the other scales it. With a sum on neither side or on both, it stays one value. */
  async #product(node: Operation, left: Expression, right: Expression): Promise<Addend[] | undefined> {
    const divides = node.operator === "/";
    if (this.#isConstant(right)) return this.#timesFactor(node, left, right);
    if (this.#isConstant(left) && !divides) return this.#timesFactor(node, right, left);
    if (!this.#setting.weighs) {
      if (divides) return undefined;
      const both = [...(await this.#timesFactor(node, left, right)), ...(await this.#timesFactor(node, right, left))];
      return both.filter(({ kind }) => kind !== "constant");
    }
    const [hasLeft, hasRight] = [await this.addsSums(left), await this.addsSums(right)];
    if (divides && hasRight) {
      const ratio = await this.#whole("ratio", node);
      return guarded([ratio], { holds: `${ratio.sql} IS NOT NULL`, kind: "null", span: node });
    }
    if (hasLeft === hasRight) return undefined;
    return hasLeft ? this.#timesFactor(node, left, right) : this.#timesFactor(node, right, left);
  }
}
