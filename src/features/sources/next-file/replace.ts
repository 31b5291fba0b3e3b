import type { Session } from "../../../core/session/session.ts";
import type { Imported } from "../../../core/source-table.ts";
import { Refusal } from "../../../model/refusal.ts";
import type { NodeId, Source } from "../../../model/workspace.ts";
import { takeNextFiles, type NextFileOptions, type Placement } from "./next-file.ts";

export interface ReplaceOptions extends NextFileOptions {
  /** The SHA-256 of the one file to replace, where the others are to stay. */
  only?: string;
}

/** The SHA-256 of the source's file of that name. */
export function hashOfFile({ name: source, files }: Source, name: string): string {
  const hashes = new Set(files.filter((file) => file.name === name).map(({ sha256 }) => sha256));
  if (hashes.size === 1) return [...hashes][0];
  if (hashes.size > 1) {
    throw new Refusal(
      "ambiguous-file",
      `${source} has several files called ${name}. Replace the right one on its card.`,
    );
  }
  const names = [...new Set(files.map((file) => file.name))].join(", ") || "none";
  throw new Refusal("unknown-file", `${source} has no file called ${name}. It has ${names}.`);
}

/** In place of all the source's files, or of the one with this SHA-256. */
export function inPlaceOf(only?: string): Placement {
  return (files, file) => {
    const replaced = files.filter(({ sha256 }) => sha256 === (only ?? sha256));
    if (replaced.length > 0 || only === undefined) return replaced;
    throw new Refusal("unknown-file", `The file that ${file.name} replaces is no longer in its source.`);
  };
}

/** Reads the file by the source's saved recipe, in place of its present files. */
export function replaceFile(session: Session, id: NodeId, file: File, options: ReplaceOptions = {}): Promise<Imported> {
  return takeNextFiles(session, id, [file], inPlaceOf(options.only), options);
}
