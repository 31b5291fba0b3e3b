import type { Contents } from "../../../model/format/format.ts";
import { keptFiles } from "../../../model/format/needs.ts";
import { asRecordOnly } from "../../../model/history/kept.ts";
import { newId } from "../../../model/ids.ts";
import { filesOf } from "../../../model/kinds.ts";
import { listed } from "../../../model/wording.ts";
import type { Node, Source } from "../../../model/workspace.ts";

function waiting(source: Source): Source {
  const names = listed(source.files.map(({ name }) => name));
  const steps = source.files.length > 1 ? "the first, and append the others" : "that file";
  const message = `It read ${names}, which could not be kept. Give it ${steps}. Its import settings are kept.`;
  const table = { version: newId(), columns: source.table.columns, rowCount: 0 };
  return { ...source, files: [], notices: [{ code: "files-lost", message }], questions: [], table };
}

/** A source that lacks any of its files waits for them, since a part would pass for the whole. Such a run is a record. */
export function withFilesAtHand(
  { workspace, outcomes, runs }: Contents,
  files: ReadonlyMap<string, unknown>,
): Contents {
  const lacksFile = (node: Node): node is Source => filesOf(node).some(({ sha256 }) => !files.has(sha256));
  return {
    workspace: { ...workspace, nodes: workspace.nodes.map((node) => (lacksFile(node) ? waiting(node) : node)) },
    outcomes,
    runs: runs.map((run) => ([...keptFiles([run]).keys()].every((each) => files.has(each)) ? run : asRecordOnly(run))),
  };
}
