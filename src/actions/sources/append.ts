import type { NodeId } from "../../model/workspace.ts";
import type { Session } from "../session.ts";
import type { Imported } from "./load.ts";
import { takeNextFiles, type NextFileOptions } from "./next-file.ts";

/** Reads the file by the source's saved recipe, after its present files. */
export function appendFile(session: Session, id: NodeId, file: File, options: NextFileOptions = {}): Promise<Imported> {
  return takeNextFiles(session, id, [file], () => [], options);
}
