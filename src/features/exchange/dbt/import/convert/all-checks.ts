import type { Rule, Severity } from "../../../../../model/check.ts";
import { Refusal } from "../../../../../model/refusal.ts";
import { foldName } from "../../../../../sql/names.ts";
import { validRule } from "../../../../checks/validate.ts";
import { Unsupported } from "../jinja/values.ts";
import type { VarRead } from "../jinja/variables.ts";
import { resourceLabel, type Resource } from "../parse/contents.ts";
import type { DbtCheck } from "../parse/project.ts";
import { requiredKey, ruleOfTest, severityOf } from "./checks.ts";
import type { Context } from "./context.ts";
import type { ModelDraft } from "./draft.ts";
import { tableMeta } from "./exported.ts";

/** One check, or none and a note of why. */
function checkOrNote(
  label: string,
  notes: string[],
  make: () => [node: string, rule: Rule, severity: Severity],
): DbtCheck[] {
  try {
    const [node, rule, severity] = make();
    // A name need not look like an id.
    validRule("node" in rule ? { ...rule, node: "id" } : rule);
    return [{ node, rule, severity }];
  } catch (error) {
    if (error instanceof Unsupported) notes.push(`The ${label} is left out, because ${error.message}.`);
    else if (error instanceof Refusal) notes.push(`The ${label} is left out. ${error.message}`);
    else throw error;
    return [];
  }
}

export function genericChecks(context: Context, reads: VarRead[]): DbtCheck[] {
  const { contents, byId, nameOf, notes } = context;
  const required = new Set(
    contents.tests.filter(({ name, config }) => name === "not_null" && !config.where).map(requiredKey),
  );
  return contents.tests.flatMap((test) => {
    const owner = byId.get(test.owner);
    const node = owner && owner.kind !== "test" ? nameOf(owner) : undefined;
    const label = `test ${test.name} of ${node ?? test.owner}${test.column ? `.${test.column}` : ""}`;
    return checkOrNote(label, notes, () => {
      if (node === undefined) throw new Unsupported("its table is disabled or not in the project");
      return [node, ruleOfTest(test, node, required, context, reads), severityOf(test.config, label, notes)];
    });
  });
}

/** A singular test belongs to the first table that it reads. */
export function singularCheck(test: Resource, draft: ModelDraft, sql: string, { notes }: Context): DbtCheck[] {
  return checkOrNote(resourceLabel(test), notes, () => {
    if (draft.cannotRun) throw new Refusal("bad-check", draft.cannotRun);
    if (draft.doubt) throw new Unsupported(draft.doubt);
    const node = draft.places.at(0)?.name ?? draft.inputs.at(0);
    if (node === undefined) throw new Unsupported("it reads no model, seed or source");
    return [node, { kind: "query", title: test.name, sql }, severityOf(test.config, resourceLabel(test), notes)];
  });
}

/** The checks that an export from Whence keeps in `meta`. */
export function recordedChecks(tables: readonly Resource[], { nameOf, notes }: Context): DbtCheck[] {
  const names = new Set(tables.map((table) => foldName(nameOf(table))));
  return tables.flatMap((table) =>
    (tableMeta(table)?.checks ?? []).flatMap(({ rule, severity }) =>
      checkOrNote(`check ${rule.kind} of ${nameOf(table)}`, notes, () => {
        if ("node" in rule && !names.has(foldName(rule.node)))
          throw new Unsupported(`${rule.node} is not in the project`);
        return [nameOf(table), rule, severity];
      }),
    ),
  );
}
