import { foldName } from "../sql/names.ts";
import { isCatalogView } from "../sql/statements/off-limits.ts";
import { Refusal } from "./refusal.ts";
import { findByName, nodesOfKind, type NodeId, type Workspace } from "./workspace.ts";

export const LONGEST_NAME = 200;

/** Refuses what cannot name a node or a workspace. */
export function checkName(name: string): void {
  if (name.trim() === "") throw new Refusal("bad-name", "A name cannot be empty.");
  if (name !== name.trim()) throw new Refusal("bad-name", `The name "${name}" starts or ends with a space.`);
  if (name.length > LONGEST_NAME) throw new Refusal("bad-name", `A name can have ${LONGEST_NAME} characters at most.`);
  if (/[\p{Cc}\p{Cs}]/u.test(name)) {
    throw new Refusal("bad-name", "A name cannot hold line breaks or other control characters.");
  }
}

export function checkNodeName(workspace: Workspace, name: string, owner?: NodeId): void {
  checkName(name);
  if (isCatalogView(name)) throw new Refusal("bad-name", `DuckDB keeps the name ${name} for itself. Choose another.`);
  const holder = findByName(workspace, name);
  if (holder && holder.id !== owner) {
    throw new Refusal("name-taken", `There is already a ${holder.kind} called ${holder.name}. Choose another name.`);
  }
}

/** `wanted`, or else the first of `wanted_2`, `wanted_3`… that is not taken. */
export function freeName(taken: Iterable<string>, wanted: string, separator = "_"): string {
  const folded = new Set(Array.from(taken, foldName));
  let name = wanted;
  for (let number = 2; folded.has(foldName(name)) || isCatalogView(name); number++) {
    name = `${wanted.slice(0, LONGEST_NAME - 10)}${separator}${number}`;
  }
  return name;
}

export function freeNodeName(workspace: Workspace, wanted: string): string {
  return freeName(
    workspace.nodes.map((node) => node.name),
    wanted,
  );
}

/** Continues the numbering of steps: after `01_clean_orders` comes `02_step`. */
export function nextCellName(workspace: Workspace): string {
  const numbers = nodesOfKind(workspace, "cell").map((cell) => Number(/^(\d{1,3})_/.exec(cell.name)?.[1] ?? 0));
  return freeNodeName(workspace, `${String(Math.max(0, ...numbers) + 1).padStart(2, "0")}_step`);
}
