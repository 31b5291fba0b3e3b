import * as v from "valibot";
import { waitOf } from "../origins.ts";
import { SourceFileSchema } from "../recipe.ts";
import { IdSchema, TableInfoSchema } from "../table.ts";
import { nodesOfKind, type NodeId, type Source, type Workspace } from "../workspace.ts";

/** Which files gave one version of a source. It outlasts the snapshots, and the files themselves. */
export const SourceRecordSchema = v.object({
  node: IdSchema,
  ...v.pick(TableInfoSchema, ["version", "columns", "rowCount"]).entries,
  files: v.array(v.pick(SourceFileSchema, ["name", "sha256", "sheet"])),
});
export type SourceRecord = v.InferOutput<typeof SourceRecordSchema>;

export function sourceRecord({ id, table: { version, columns, rowCount }, files }: Source): SourceRecord {
  return {
    node: id,
    version,
    columns,
    rowCount,
    files: files.map(({ name, sha256, sheet }) => ({ name, sha256, sheet })),
  };
}

/** A version stands for the files' bytes, and not for their names. */
export function sameReading(a: SourceRecord, b: SourceRecord | undefined): boolean {
  const names = ({ files }: SourceRecord): string => JSON.stringify(files.map(({ name }) => name));
  return a.version === b?.version && names(a) === names(b);
}

/** What one run has to record about the sources. It repeats nothing that the records before it say. */
export class SourceLog {
  news: { sources?: SourceRecord[] } = {};
  readonly #latest: Map<NodeId, SourceRecord>;

  constructor(earlier: readonly { sources?: SourceRecord[] }[]) {
    this.#latest = new Map(earlier.flatMap(({ sources = [] }) => sources.map((each) => [each.node, each] as const)));
  }

  /** Called before each step of the run, since an undo can change a source in the middle of it. */
  note(workspace: Workspace): void {
    for (const source of nodesOfKind(workspace, "source")) {
      const record = sourceRecord(source);
      if (waitOf(source) || sameReading(record, this.#latest.get(record.node))) continue;
      this.#latest.set(record.node, record);
      this.news = { sources: [...(this.news.sources ?? []), record] };
    }
  }
}
