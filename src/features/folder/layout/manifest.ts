import * as v from "valibot";
import { annotationsOf } from "../../../model/annotations.ts";
import { canonical } from "../../../model/canonical.ts";
import { cardsOf, type Card } from "../../../model/cards.ts";
import { FORMAT, refuseNewerFormat } from "../../../model/format/format.ts";
import { newRecipe } from "../../../model/recipe.ts";
import { IdSchema } from "../../../model/table.ts";
import { identityOf, WorkspaceSchema } from "../../../model/workspace.ts";
import { shown } from "../../exchange/bundle/limits.ts";
import { ManifestSchema as EnvelopeSchema } from "../../exchange/bundle/manifest.ts";
import { parseJson } from "../../exchange/bundle/read.ts";
import { checkText, Malformed, type Image, type TextFile } from "./image.ts";
import { lineOfKeys, lineOfSyntaxError, refuseRepeatedKeys } from "./json-lines.ts";
import { MANIFEST } from "./paths.ts";

const { name, plan, separators, nodes, notes } = WorkspaceSchema.entries;
export const ManifestSchema = v.object({
  application: v.literal("whence"),
  format: v.number(),
  identity: IdSchema,
  name,
  plan,
  separators,
  /** By id, so that a new entry falls among the others, and not where everyone else's does. */
  cards: v.record(IdSchema, v.record(v.string(), v.unknown())),
});
export type Manifest = v.InferOutput<typeof ManifestSchema>;
export type Entry = Manifest["cards"][string];

function fieldsOf(card: Card): Entry {
  switch (card.kind) {
    case "note":
      return { text: card.text };
    case "parameter":
      return { name: card.name, value: card.value };
    case "report":
      return {};
    case "cell":
      return { template: card.template, ...annotationsOf(card) };
    case "source": {
      const { name, files, recipe, typed, table } = card;
      const own = typed
        ? { columns: table.columns, typed: { ...typed, rows: undefined, log: undefined } }
        : { name, files, recipe, columns: files.length > 0 ? undefined : table.columns };
      return { ...own, ...annotationsOf(card) };
    }
  }
}

/** All of a card that is neither in its own file nor found by reading its files. */
export function entryOf(card: Card, file?: string): Entry {
  const description = (card.kind !== "note" && card.description) || undefined;
  return { kind: card.kind, file, description, ...fieldsOf(card) };
}

/** The card, with nothing yet of what `entryOf` leaves out. */
export function cardOf(id: string, { columns = [], typed, ...entry }: Entry): Card {
  const table = { version: "unread", columns, rowCount: 0 };
  const unread = { notices: [], questions: [], unreviewed: undefined, table, before: null };
  const blank = { name: id, description: "", sql: "", text: "", files: [], recipe: newRecipe(null) };
  const card = { ...blank, ...entry, ...unread, id, typed: typed && { ...Object(typed), rows: [], log: [] } };
  return entry.kind === "note" ? v.parse(notes, [card])[0] : v.parse(nodes, [card])[0];
}

function isBare(entry: Entry): boolean {
  return Object.entries(entry).every(([key, value]) => key === "kind" || key === "file" || value === undefined);
}

type Placed = Pick<Image, "workspace" | "places">;

/**
 * A field that has not changed since `last` stays as the folder has it. A new cell or report with nothing to say gets
 * no entry, so that two people can each add one without both changing this file.
 */
export function manifestOf({ workspace, places }: Placed, last: Image): Manifest {
  const before = new Map(cardsOf(last.workspace).map((card) => [card.id, card]));
  const cards = cardsOf(workspace).flatMap((card): [string, Entry][] => {
    const [now, earlier, onDisk] = [entryOf(card, places[card.id]), before.get(card.id), last.manifest?.cards[card.id]];
    if (!earlier || !onDisk) return last.manifest && isBare(now) ? [] : [[card.id, now]];
    const was = entryOf(earlier);
    const keys = earlier === card ? [] : Object.keys({ ...was, ...now });
    const changed = keys.filter((key) => canonical(now[key]) !== canonical(was[key]));
    return [[card.id, { ...onDisk, ...Object.fromEntries(changed.map((key) => [key, now[key]])), file: now.file }]];
  });
  // A file may be late, or under a name that cannot be used. Its checks and description are there when it is read.
  const taken = new Set(Object.entries(places).flat());
  const awaited = Object.entries(last.manifest?.cards ?? {}).filter(
    ([id, entry]) =>
      typeof entry.file === "string" && !before.has(id) && !isBare(entry) && !taken.has(id) && !taken.has(entry.file),
  );
  const { name, plan, separators } = workspace;
  const identity = last.manifest?.identity ?? identityOf(workspace);
  return {
    application: "whence",
    format: FORMAT,
    identity,
    name,
    plan,
    separators,
    cards: Object.fromEntries([...awaited, ...cards]),
  };
}

export function manifestText(manifest: Manifest): string {
  return `${canonical(manifest, 2)}\n`;
}

/** Throws `Malformed`, or a refusal for a newer format. */
export function readManifest(file: TextFile, label: string): Manifest {
  const { text } = file;
  // A newer format is left alone even in the middle of a merge.
  for (const [, format] of text.matchAll(/^ {2}"format": (\d+)/gm)) refuseNewerFormat(Number(format), label);
  checkText(file);
  let raw: unknown;
  try {
    raw = parseJson(new TextEncoder().encode(text), MANIFEST, label);
  } catch {
    throw new Malformed("is not valid JSON, or is nested too deeply", lineOfSyntaxError(text));
  }
  if (v.is(EnvelopeSchema, raw)) refuseNewerFormat(raw.format, label);
  refuseRepeatedKeys(text);
  let within: string[] = [];
  try {
    const manifest = v.parse(ManifestSchema, raw, { abortEarly: true });
    for (const [id, entry] of Object.entries(manifest.cards)) {
      within = [id];
      cardOf(id, entry);
    }
    return manifest;
  } catch (error) {
    if (!v.isValiError(error)) throw error;
    const [{ path = [], message }] = error.issues;
    const line = lineOfKeys(text, [...within, ...path.map(({ key }) => key)]);
    throw new Malformed(`has a value that Whence cannot use (${shown(message)})`, line);
  }
}
