import { quoteName } from "../../../../../sql/names.ts";
import { tokenize } from "../../../../../sql/tokens.ts";
import { literalCalls, tagsOf, type DbtCall } from "../jinja/calls.ts";
import { evaluateArguments, type DbtFunction } from "../jinja/expressions.ts";
import { render } from "../jinja/render.ts";
import { cannotUse, orUnsupported, Relation, Unsupported } from "../jinja/values.ts";
import { varFunction, type VarRead } from "../jinja/variables.ts";
import { resourceLabel, type Resource } from "../parse/contents.ts";
import { readCompiled } from "./compiled.ts";
import type { Context } from "./context.ts";
import { doubtAbout } from "./doubts.ts";
import { parameterMacros } from "./exported.ts";
import { placeNames, type Placed } from "./relations.ts";
import { varSlots, type VarSlot } from "./var-slots.ts";

/** A query before it is known which vars become parameters. */
export interface ModelDraft {
  text: string;
  places: Placed[];
  slots: VarSlot[];
  reads: VarRead[];
  /** The names of the nodes that dbt counts as its inputs. */
  inputs: string[];
  /** Whether the text is dbt's own, with the vars written in. */
  isCompiled?: boolean;
  /** Why that text must not run unasked, as a clause. */
  doubt?: string;
  cannotRun?: string;
}

function spelled({ name, positional }: DbtCall): string {
  return `${name}(${positional.map((part) => (typeof part === "string" ? `'${part}'` : "…")).join(", ")})`;
}

function rendered(resource: Resource, context: Context, inputs: Set<string>): Omit<ModelDraft, "inputs"> {
  const { contents, exported, budget, resolve, byId, nameOf, ownMacros } = context;
  const reads: VarRead[] = [];
  const relation =
    (name: string): DbtFunction =>
    (args, scope) => {
      const call = { name, ...evaluateArguments(args, scope) };
      const found = resolve(call, resource.package);
      if (!found) throw new Unsupported(`it reads ${spelled(call)}, which is disabled or not in the project`);
      inputs.add(nameOf(found));
      return new Relation(found.id);
    };
  const builtIn = Object.entries<DbtFunction>({
    ref: relation("ref"),
    source: relation("source"),
    // A package has vars of its own, which are not at hand.
    var: varFunction(resource.package === contents.name ? contents.vars : undefined, budget, reads),
    config: () => "",
    is_incremental: () => false,
  }).map(([name, call]): [string, DbtFunction] => [
    name,
    ownMacros.has(name) ? () => cannotUse(`the project's own ${name} macro`) : call,
  ]);
  const output = render(resource.code, new Map([...builtIn, ...(exported ? parameterMacros(exported) : [])]), budget);

  const places = output.written.flatMap(({ start, end, value }): Placed | [] => {
    const found = value instanceof Relation ? byId.get(value.id) : undefined;
    if (!found) return [];
    const name = nameOf(found);
    // The export adds this alias to keep the name that the table has here.
    const alias = ` AS ${quoteName(name)}`;
    if (exported && output.text.startsWith(alias, end) && !/["(]/.test(output.text.charAt(end + alias.length))) {
      return { start, end: end + alias.length, name, identifier: name };
    }
    return { start, end, name, identifier: found.identifier };
  });
  return { text: output.text, places, reads, slots: varSlots(output) };
}

function tokensOf({ text, places }: Pick<ModelDraft, "text" | "places">): string {
  return JSON.stringify(tokenize(placeNames(text, places)).map((token) => token.text));
}

export function draftModel(resource: Resource, context: Context): ModelDraft {
  const { code, compiled, kind, path } = resource;
  const { resolve, byId, nameOf, notes } = context;
  const isPython = /\.py$/i.test(path);
  const inputs = new Set((resource.dependsOn ?? []).flatMap((id) => byId.get(id) ?? []).map(nameOf));
  const asItStands = { places: [], slots: [], reads: [] };
  const refused = (cause: string, wayOut: string): ModelDraft => {
    const calls = literalCalls(isPython ? code.replace(/\bdbt\./g, " ") : tagsOf(code).join("\n"));
    for (const found of calls.flatMap((call) => resolve(call, resource.package) ?? [])) inputs.add(nameOf(found));
    return { ...asItStands, text: code, inputs: [...inputs], cannotRun: `It cannot run, because ${cause}. ${wayOut}.` };
  };
  if (isPython) return refused("it is a Python model", "Rewrite it as one SQL query");
  if (kind === "snapshot")
    return refused(
      "it is a snapshot, whose history only the warehouse has",
      "Load its table from a file, and select from that",
    );

  const own = orUnsupported(() => rendered(resource, context, inputs));
  const fromDbt = compiled === undefined ? undefined : orUnsupported(() => readCompiled(resource, compiled, context));
  const isRead = fromDbt && !(fromDbt instanceof Unsupported);
  if (!(own instanceof Unsupported)) {
    if (isRead && !context.exported && tokensOf(own) !== tokensOf(fromDbt)) {
      notes.push(
        `The ${resourceLabel(resource)} has the SQL that its text gives now, which differs from the manifest's.`,
      );
    }
    return { ...own, inputs: [...inputs] };
  }
  if (isRead) {
    const why = doubtAbout(resource, fromDbt, context.compiledMacros);
    const doubt = why && `the SQL that dbt compiled may differ from a full, current build: ${why}`;
    return { ...asItStands, ...fromDbt, inputs: [...inputs], isCompiled: true, doubt };
  }
  if (fromDbt)
    return refused(
      `${own.message}, and ${fromDbt.message}`,
      "Edit it into plain SQL, or drop the project after dbt compile --full-refresh",
    );
  return refused(own.message, "Edit it into plain SQL, or drop the project again after dbt compile");
}
