import { foldName } from "../../sql/names.ts";
import type { DerivedNode } from "../kinds.ts";
import { freeName } from "../naming.ts";
import { Refusal } from "../refusal.ts";
import { findByName, findNode, type Cell, type Node, type Workspace } from "../workspace.ts";
import { mapTexts, renameIn, textOfQuery, textsOf, type ReaderText } from "./texts.ts";

/** A query of the workspace `then`, in the names that the same nodes have `now`. `label` names it in a refusal. */
export function inPresentNames(query: Cell, then: Workspace, now: Workspace, label: string): string {
  return textInPresentNames(textOfQuery(query, label), then, now);
}

/** The same for each text of a node. */
export function nodeInPresentNames(node: Node, then: Workspace, now: Workspace): Node {
  return mapTexts(node, (reader) => textInPresentNames(reader, then, now));
}

/** The node's own text, so that a rename alone shows as no edit. One that cannot follow the renames stays as it was. */
export function comparableText(node: DerivedNode, then: Workspace, now: Workspace): string {
  const [own] = textsOf([node]);
  try {
    return textInPresentNames(own, then, now);
  } catch (error) {
    if (error instanceof Refusal) return own.text;
    throw error;
  }
}

function textInPresentNames(reader: ReaderText, then: Workspace, now: Workspace): string {
  const { label, language } = reader;
  const read = new Set(reader.names.flatMap((name) => findByName(then, name) ?? []));
  const waiting: { node: Node; from: string; to: string }[] = [];
  for (const node of read) {
    const present = findNode(now, node.id);
    if (!present) refuseUsurper(node, then, now, label);
    else if (present.name !== node.name) waiting.push({ node, from: node.name, to: present.name });
  }
  if (waiting.length === 0) return reader.text;

  let { text } = reader;
  const rename = (node: Node, from: string, to: string): void => {
    const renamed = renameIn({ language, text }, node, from, to);
    if (typeof renamed !== "string") {
      throw new Refusal("rename-blocked", `${label} cannot follow a rename since then. Rename ${to} back first.`);
    }
    text = renamed;
  };
  // Two nodes may have swapped names, so one whose name another has taken steps aside first.
  const names = [...then.nodes, ...now.nodes].map(({ name }) => name).concat(reader.names);
  for (const step of waiting) {
    if (!waiting.some((other) => other !== step && foldName(other.to) === foldName(step.from))) continue;
    const aside = freeName(names, "renamed");
    names.push(aside);
    rename(step.node, step.from, aside);
    step.from = aside;
  }
  for (const { node, from, to } of waiting) rename(node, from, to);
  return text;
}

/** A new node under a deleted one's name is its successor. One that stood beside it then is something else. */
function refuseUsurper(deleted: Node, then: Workspace, now: Workspace, label: string): void {
  const holder = findByName(now, deleted.name);
  const formerly = holder && findNode(then, holder.id);
  if (!formerly) return;
  throw new Refusal(
    "rename-blocked",
    `${label} read ${deleted.name}, which has been deleted, and whose name now belongs to what was ${formerly.name}. Restore ${deleted.name} first.`,
  );
}
