import { foldName } from "../../sql/names.ts";
import { checkNodeName } from "../naming.ts";
import { Refusal } from "../refusal.ts";
import type { Node, Workspace } from "../workspace.ts";
import { mapTexts, reads, renameIn, textsOf, type ReaderText } from "./texts.ts";

/**
 * What a rename did to each text that had either name in it, by the text's id. Renaming back is no inverse without it,
 * since that would also take along the readers of whatever had the new name before.
 */
export type Rewrites = ReadonlyMap<string, { before: ReaderText; after: string }>;

/** Every reader follows. With `undoing`, the readers go back to what they read before that rename. */
export function rename(workspace: Workspace, renamed: Node, name: string, undoing?: Rewrites): Workspace {
  const from = renamed.name;
  if (name === from) return workspace;
  checkNodeName(workspace, name, renamed.id);

  function follow(reader: ReaderText): string {
    const rewrite = undoing?.get(reader.id);
    if (rewrite?.after === reader.text) return rewrite.before.text;
    if (!reads(reader, from)) return reader.text;
    if (rewrite && reads(rewrite.before, from) && foldName(from) !== foldName(name)) {
      if (!reads(rewrite.before, name) || reads(reader, name)) return reader.text;
      throw new Refusal(
        "rename-blocked",
        `${reader.label} read both ${name} and ${from} before this rename, and has been edited since. Write ${name} where it should read ${name}, then try again.`,
      );
    }
    const followed = renameIn(reader, renamed, from, name);
    if (typeof followed === "string") return followed;
    throw new Refusal("rename-blocked", `${reader.label} cannot follow this rename. ${followed.obstacle}`);
  }
  const nodes = workspace.nodes.map((node) => mapTexts(node === renamed ? { ...node, name } : node, follow));
  return { ...workspace, nodes };
}

export function rewritesOf(before: Workspace, after: Workspace, from: string, to: string): Rewrites {
  const later = new Map(textsOf(after.nodes).map(({ id, text }) => [id, text]));
  const readers = textsOf(before.nodes).filter((reader) => reads(reader, from) || reads(reader, to));
  return new Map(readers.map((reader) => [reader.id, { before: reader, after: later.get(reader.id) ?? reader.text }]));
}
