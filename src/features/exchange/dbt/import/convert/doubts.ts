import { groupedBy } from "../../../../../model/collections.ts";
import { listed } from "../../../../../model/wording.ts";
import { tagsOf } from "../jinja/calls.ts";
import { nameInId, type Macro, type Resource } from "../parse/contents.ts";
import type { Placed } from "./relations.ts";

/** What dbt gives a template that comes from one invocation, and not from the project's text. A manifest records none of it. */
const CIRCUMSTANCES: [what: string, pattern: RegExp][] = [
  ["whether the run was incremental", /\b(is_incremental|should_full_refresh)\b|(?<![\w.])this\b/],
  ["the vars at that time", /(?<![\w.])var\s*[(.]/],
  ["the target", /(?<![\w.])target\b(?!\s*\.\s*type\b)/],
  ["environment variables", /\b(env_var|dbt_metadata_envs)\b/],
  ["dbt's command line", /(?<![\w.])(flags|invocation_args_dict|selected_resources)\b/],
  ["when it was compiled", /\b(run_started_at|invocation_id|thread_id)\b|\bmodules\s*\.\s*(datetime|pytz)\b/],
  [
    "what the warehouse held",
    /\b(run_query|load_result|load_relation|load_cached_relation|statement)\s*\(|(?<![\w.])adapter\s*\.\s*(?!\s|dispatch\b|quote\b|type\b)/,
  ],
  ["the project's settings at that time", /(?<![\w.])(graph|context|config|model)\s*[.[]|(?<![\w.])render\s*\(/],
];

const STRING = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g;

export type MacroIndex = ReadonlyMap<string, readonly Macro[]>;

/** By the name under which a template reaches them: `adapter.dispatch` finds `duckdb__cents` as `cents`. */
export function indexMacros(macros: readonly Macro[]): MacroIndex {
  const named = macros.flatMap((macro) =>
    [...new Set([macro.name, macro.name.replace(/^[a-z]+__/, "")])].map((name) => ({ name, macro })),
  );
  const groups = groupedBy(named, ({ name }) => name);
  return new Map(Array.from(groups, ([name, group]) => [name, group.map(({ macro }) => macro)]));
}

/** A template's code without its texts, but for those that name a macro or are templates themselves. */
function logicOf(template: string): string {
  return tagsOf(template)
    .map((tag) => tag.replace(STRING, (text) => (tag.includes("dispatch") || /\{[{%]/.test(text) ? text : "''")))
    .join("\n");
}

/** The names that are called, dispatched to, or put aside with `set` to be called later. */
function calledIn(logic: string): string[] {
  return logic.match(/\b\w+(?=\s*\(|['"])|(?<=\bset\s+\w+\s*=\s*(\w+\.)?)\w+(?=\s*-?%\})/g) ?? [];
}

/** Every macro that it may call, at any depth. A manifest's own list lacks those that are chosen while it runs. */
function reachOf({ code, macros: recorded = [] }: Resource, index: MacroIndex): { macros: Macro[]; logic: string } {
  const logic = [logicOf(code)];
  const names = new Set([...recorded.map(nameInId), ...calledIn(logic[0])]);
  const macros = new Set<Macro>();
  for (const name of names) {
    for (const macro of index.get(name) ?? []) {
      if (macros.has(macro)) continue;
      macros.add(macro);
      const own = logicOf(macro.text);
      logic.push(own);
      for (const word of calledIn(own)) names.add(word);
    }
  }
  return { macros: [...macros], logic: logic.join("\n") };
}

/** Under --empty and --sample, and in a microbatch, dbt puts a subquery with a filter in the place of each table. */
function readsPartOfTables({ code }: Resource, { text, places }: { text: string; places: Placed[] }): boolean {
  const filtered = places.filter(({ start, end }) => {
    const before = text.slice(Math.max(0, start - 40), start);
    const isFiltered = before.endsWith("(select * from ") && /^ (where|limit) /.test(text.slice(end, end + 7));
    return isFiltered || /\(select top \d+ \* from $/i.test(before);
  });
  return filtered.length > (code.match(/\(select \* from \{\{[^}]*\}\} (where|limit) /g)?.length ?? 0);
}

/** Why a model's compiled SQL may not be that of a full build of the present project, as a clause. */
export function doubtAbout(
  resource: Resource,
  compiled: { text: string; places: Placed[] },
  index: MacroIndex,
): string | undefined {
  if (readsPartOfTables(resource, compiled) || resource.config.incremental_strategy === "microbatch") {
    return "it may read only a part of its tables, as after --empty or --sample, or in a microbatch";
  }
  const { macros, logic } = reachOf(resource, index);
  const changed = macros.find(({ isChanged }) => isChanged);
  if (changed) return `the macro ${changed.name} has changed since`;
  const circumstances = CIRCUMSTANCES.flatMap(([what, pattern]) => (pattern.test(logic) ? what : []));
  if (circumstances.length > 0) return `it depends on ${listed(circumstances)}`;
  const unknown = resource.macros?.map(nameInId).find((name) => !index.has(name));
  return unknown && `the manifest lacks the macro ${unknown}, which it uses`;
}
