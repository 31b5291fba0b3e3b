import type { Snapshot } from "../../../../core/snapshot.ts";
import { viewableNode } from "../../../../core/viewable.ts";
import { BlobZip } from "../../../../files/zip/blob-zip.ts";
import { isTableNode } from "../../../../model/kinds.ts";
import { Refusal } from "../../../../model/refusal.ts";
import { refuseIfInDoubt } from "../../../../model/workspace.ts";
import { writeParquet } from "../../../tables/save/parquet.ts";
import { outgoing } from "../../../tables/save/save.ts";
import { exactTexts } from "../../shared/exact-sql.ts";
import type { ExportedFile } from "../../shared/left-out.ts";
import { planProject } from "./project.ts";

/** A zipped project for dbt-duckdb, with the sources' rows in it. */
export function exportDbt(snapshot: Snapshot): Promise<ExportedFile> {
  return snapshot.job({ kind: "export", label: "Writing the dbt project" }, async (snapshot, control) => {
    if (!snapshot.workspace.nodes.some(isTableNode)) {
      throw new Refusal("nothing-to-export", "There is no source or cell to put in a dbt project. Add one first.");
    }
    const { analysis } = snapshot;
    refuseIfInDoubt(analysis.workspace.nodes);
    const exact = await exactTexts(snapshot, control.signal);
    const { name, texts, data, notCarried } = planProject(analysis, exact);
    const tables = data.map(({ node }) => outgoing(snapshot, viewableNode(snapshot, node), control));
    // Nothing is compressed, since Parquet already is and the rest is small.
    const zip = new BlobZip();
    for (const [path, text] of texts) zip.store(`${name}/${path}`, new TextEncoder().encode(text));
    for (const [at, { path }] of data.entries()) {
      const { blob } = await writeParquet(tables[at]);
      zip.store(`${name}/${path}`, new Uint8Array(await blob.arrayBuffer()));
    }
    return { blob: zip.end(), fileName: `${name}-dbt.zip`, notCarried };
  });
}
