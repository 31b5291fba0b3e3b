import { placeOfCard } from "../../model/cards.ts";
import { newId } from "../../model/ids.ts";
import { freeNodeName, nextCellName } from "../../model/naming.ts";
import { keepingType, type ParameterValue } from "../../model/parameter.ts";
import { findByName, newCell, type NodeId } from "../../model/workspace.ts";
import type { Session } from "../session/session.ts";

/** Where a new card goes: next to the node or note with this id, or else at the end. */
export interface CardPlacement {
  before?: NodeId;
  after?: NodeId;
}

function placeFor({ workspace }: Session, { before, after }: CardPlacement): number | undefined {
  const neighbour = before ?? after;
  const place = neighbour === undefined ? -1 : placeOfCard(workspace, neighbour);
  if (place < 0) return undefined;
  return before === undefined ? place + 1 : place;
}

export function addNote(session: Session, options: { text?: string } & CardPlacement = {}): string {
  const note = { kind: "note", id: newId(), text: options.text ?? "", before: null } as const;
  session.edit({ kind: "add-note", note, at: placeFor(session, options) });
  return note.id;
}

export function addParameter(
  session: Session,
  options: { name?: string; value?: ParameterValue } & CardPlacement = {},
): NodeId {
  const { name = freeNodeName(session.workspace, "parameter"), value = { type: "text", text: "" } } = options;
  const id = newId();
  const at = placeFor(session, options);
  session.edit({ kind: "add", nodes: [{ kind: "parameter", id, name, description: "", value }], at });
  return id;
}

export function addCell(session: Session, options: { name?: string; sql?: string } & CardPlacement = {}): NodeId {
  const { workspace } = session;
  const cell = newCell(options.name ?? nextCellName(workspace), options.sql ?? "");
  session.edit({ kind: "add", nodes: [cell], at: placeFor(session, options) });
  return cell.id;
}

/** Creates the cell, or edits the one of that name. */
export function setCell(session: Session, name: string, sql: string): NodeId {
  const existing = findByName(session.workspace, name);
  if (existing?.kind !== "cell") return addCell(session, { name, sql });
  session.edit({ kind: "set-sql", node: existing.id, sql });
  return existing.id;
}

export function setParameter(session: Session, name: string, value: ParameterValue): NodeId {
  const existing = findByName(session.workspace, name);
  if (existing?.kind !== "parameter") return addParameter(session, { name, value });
  session.edit({ kind: "replace", node: { ...existing, value: keepingType(existing.value, value) } });
  return existing.id;
}
