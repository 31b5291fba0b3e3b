import { tableInfo } from "../../core/open-table.ts";
import { readPage } from "../../core/rows.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { freshTable } from "../../model/history/run-state.ts";
import { asTableNode } from "../../model/kinds.ts";
import { grainColumns, labelColumns } from "../../model/labels.ts";
import { Refusal } from "../../model/refusal.ts";
import { getNode, type NodeId } from "../../model/workspace.ts";
import { embedOfValue } from "../report/embeds/embed-of-value.ts";
import type { Figure } from "./steps/bridge.ts";

/** Names a value by what its row is about, so that it can be found in another run, wherever it stands there. */
export async function questionAbout(
  snapshot: Snapshot,
  id: NodeId,
  rowid: number,
  columnIndex: number,
): Promise<Figure> {
  const node = asTableNode(getNode(snapshot.workspace, id));
  const { columns, rowCount } = tableInfo(snapshot.analysis, node);
  const embed = await embedOfValue(snapshot, id, rowid, columnIndex).catch((error: unknown) => {
    if (!(error instanceof Refusal) || error.code !== "row-not-unique") throw error;
    throw new Refusal(
      error.code,
      `No name, date or id tells this row of ${node.name} from the others, so it cannot be found in another run. ` +
        `Give ${node.name} a column that does, or declare its grain.`,
    );
  });
  const figure = { node: id, column: columns[columnIndex].name };
  if (rowCount > 1 && embed.kind === "value") {
    const picks = embed.where.flatMap((test) => ("value" in test ? [[test.column, test.value] as const] : []));
    return { ...figure, where: Object.fromEntries(picks) };
  }

  // The only row may be one of several in another run.
  const [row] = (await readPage(snapshot, id, 0, 1)).rows;
  const grain = grainColumns(node, columns);
  const wasEverLonger = snapshot.runs.some(
    ({ snapshot }) => ((snapshot && freshTable(snapshot, id))?.rowCount ?? 1) > 1,
  );
  const labels = wasEverLonger ? labelColumns(columns, row, columnIndex).filter((index) => index !== columnIndex) : [];
  const chosen = grain.length > 0 ? grain : labels;
  return { ...figure, where: Object.fromEntries(chosen.map((index) => [columns[index].name, row[index]])) };
}
