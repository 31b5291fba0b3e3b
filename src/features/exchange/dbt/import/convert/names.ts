import { groupedBy } from "../../../../../model/collections.ts";
import { freeName, LONGEST_NAME } from "../../../../../model/naming.ts";
import { foldName } from "../../../../../sql/names.ts";
import { isCatalogView } from "../../../../../sql/statements/off-limits.ts";
import { resourceLabel, type Resource } from "../parse/contents.ts";
import { tableMeta } from "./exported.ts";

export function validName(wanted: string): string {
  return (
    wanted
      .slice(0, LONGEST_NAME)
      .replace(/[\p{Cc}\p{Cs}]/gu, " ")
      .trim() || "unnamed"
  );
}

/** Hands out node names, and notes each that is not the one wanted. */
export class Names {
  readonly #taken = new Set<string>();
  readonly #notes: string[];

  constructor(notes: string[]) {
    this.#notes = notes;
  }

  /** Takes the first free one of `choices`, or else numbers the last. */
  claim(wanted: string, label: string, choices = [wanted]): string {
    const valid = choices.map(validName);
    const name =
      valid.find((one) => !this.#taken.has(foldName(one)) && !isCatalogView(one)) ??
      freeName(this.#taken, valid[valid.length - 1]);
    this.#taken.add(foldName(name));
    if (name !== wanted)
      this.#notes.push(`The ${label} is called ${name} here, since its own name is shared or not allowed.`);
    return name;
  }
}

function wantedName(resource: Resource): string {
  const { name, version } = resource;
  return tableMeta(resource)?.name ?? (version && !version.isLatest ? `${name}_v${version.number}` : name);
}

/** By id. A source table gives way to a model or seed, and no made-up name takes one that another wants. */
export function nameTables(tables: readonly Resource[], names: Names): Map<string, string> {
  const rivals = groupedBy(tables, (table) => foldName(wantedName(table)));
  const [first, later] = [new Set<Resource>(), [] as Resource[]];
  for (const group of rivals.values()) {
    const winner = group.length === 1 ? group[0] : group.find(({ kind }) => kind !== "source");
    if (winner) first.add(winner);
    later.push(...group.filter((table) => table !== winner));
  }
  return new Map(
    [...first, ...later].map((table) => {
      const wanted = wantedName(table);
      const longer = `${table.source ?? table.package}_${wanted}`;
      return [table.id, names.claim(wanted, resourceLabel(table), first.has(table) ? [wanted, longer] : [longer])];
    }),
  );
}
