import type { Session } from "../../../core/session/session.ts";
import type { Imported } from "../../../core/source-table.ts";
import type { NodeId } from "../../../model/workspace.ts";
import { takeNextFiles, type NextFileOptions } from "./next-file.ts";

/** Reads the file by the source's saved recipe, after its present files. */
export function appendFile(session: Session, id: NodeId, file: File, options: NextFileOptions = {}): Promise<Imported> {
  return takeNextFiles(session, id, [file], () => [], options);
}
