import { evaluateArguments, type Env, type Functions } from "./expressions.ts";
import { render, type Budget } from "./render.ts";
import type { Syntax } from "./syntax.ts";
import { asText, fromData, unsupported, Unsupported, type Datum } from "./values.ts";

export interface VarRead {
  name: string;
  value: Datum;
}

export type DbtFunction = (args: Syntax[], scope: Env) => Datum;

const DEEPEST_VAR = 5;

/** dbt's `var()`, which adds each read to `reads`. */
export function varFunction(
  vars: ReadonlyMap<string, unknown> | undefined,
  budget: Budget,
  reads: VarRead[] = [],
  depth = 0,
): DbtFunction {
  return (args, scope) => {
    const { positional, named } = evaluateArguments(args, scope);
    const name = asText(positional[0]);
    // The default would be a guess, as the project may set another value.
    if (!vars) return unsupported(`the var ${name}, whose value a manifest does not hold`);
    let value = positional.length > 1 ? positional[1] : named.get("default");
    if (vars.has(name)) {
      value = fromData(vars.get(name), scope.spend);
      if (depth > DEEPEST_VAR) return unsupported(`the var ${name}, which is made from itself`);
      if (typeof value === "string") {
        const inside = varFunction(vars, budget, reads, depth + 1);
        value = render(value, new Map([["var", inside]]), budget).text;
      }
    }
    if (value === undefined) return unsupported(`the var ${name}, which has no value`);
    reads.push({ name, value });
    return value;
  };
}

/** The result, or else why there is none. */
export function orUnsupported<Result>(work: () => Result): Result | Unsupported {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unsupported) return error;
    throw error;
  }
}

/** Text from YAML, rendered if that can be done, and else as it stands. */
export function renderedOrSame(text: string, functions: Functions, budget: Budget): string {
  const rendered = orUnsupported(() => render(text, functions, budget));
  return rendered instanceof Unsupported ? text : rendered.text;
}
