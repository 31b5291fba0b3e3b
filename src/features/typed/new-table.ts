import * as v from "valibot";
import { readPage } from "../../core/rows.ts";
import type { Session } from "../../core/session/session.ts";
import type { Edit } from "../../model/edits/edit.ts";
import { Refusal } from "../../model/refusal.ts";
import { readsFiles } from "../../model/origins.ts";
import type { Column } from "../../model/table.ts";
import { valuesLabel } from "../../model/type-words.ts";
import { MOST_TYPED_ROWS, TypedColumnTypeSchema } from "../../model/typed-table.ts";
import { counted } from "../../model/wording.ts";
import { asKind, getNode, refuseIfInDoubt, type NodeId, type Source } from "../../model/workspace.ts";
import { ownLooks } from "../looks/own-looks.ts";
import { readRows } from "./changes.ts";
import { newTypedSource } from "./edit.ts";

export function addBlankTable(session: Session, name: string, columns: Column[]): NodeId {
  const source = newTypedSource(name, columns);
  session.edit({ kind: "add", nodes: [source] });
  return source.id;
}

function checkEditable(source: Source): void {
  const { name, table } = source;
  if (!readsFiles(source)) throw new Refusal("wrong-kind", `${name} was not read from a file.`);
  if (table.rowCount > MOST_TYPED_ROWS) {
    const [has, most] = [table.rowCount, MOST_TYPED_ROWS].map((count) => counted(count, "row"));
    throw new Refusal(
      "too-many-rows",
      `${name} has ${has}, and a typed table holds up to ${most}. Edit its file instead.`,
    );
  }
  refuseIfInDoubt([source]);
  // These block nothing, but cannot be answered once the file has gone.
  const unspelled = source.notices.find(({ question }) => question);
  if (unspelled) throw new Refusal("in-doubt", `${name} has a question about ${unspelled.column}. Answer it first.`);
  const odd = table.columns.find(({ type }) => !v.is(TypedColumnTypeSchema, type));
  if (odd)
    throw new Refusal("wrong-kind", `The column ${odd.name} holds ${valuesLabel(odd.type)}, which cannot be typed in.`);
}

/** Turns an imported source into a typed table with the same rows. It keeps its name, its checks and its readers. */
export async function makeEditable(session: Session, id: NodeId): Promise<void> {
  session.assertWritable();
  const present = (): Source => asKind(getNode(session.workspace, id), "source");
  const source = present();
  checkEditable(source);
  const { columns, rowCount, version } = source.table;
  const { rows: read } = await readPage(session.snapshot, id, 0, rowCount);
  if (present().table !== source.table)
    throw new Refusal("source-changed", `${source.name} has changed in the meantime. Try again.`);

  const rows = readRows(columns, read);
  const beganAs = source.files.map(({ name, sha256, sheet }) => ({ name, sha256, sheet }));
  // The version is new, since the table that is stored under the old one numbers its rows as the file does.
  const blank = newTypedSource(source.name, columns);
  const node = { ...blank, id, table: { ...blank.table, rowCount }, typed: { rows, log: [], beganAs } };
  // The workbook's formats would go with the recipe.
  const edits: Edit[] = [
    { kind: "replace", node },
    { kind: "annotate", node: id, changes: { looks: ownLooks(present()) } },
  ];
  session.edit({ kind: "several", edits, label: `making ${source.name} editable` });
  // Empty text has become NULL, which a cell can tell from it.
  const isSame = read.every((row, at) => row.every((value, i) => (value === null) === (rows[at][i] === null)));
  if (isSame) session.dispatch({ kind: "carry-over", node: id, from: version, to: node.table.version });
}
