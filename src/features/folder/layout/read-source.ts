import type { FileToRead } from "../../../files/reading.ts";
import { annotated, annotationsOf } from "../../../model/annotations.ts";
import { canonical } from "../../../model/canonical.ts";
import { newId } from "../../../model/ids.ts";
import type { SourceFile } from "../../../model/recipe.ts";
import { findNode, type Source } from "../../../model/workspace.ts";
import { shown } from "../../exchange/bundle/limits.ts";
import { Malformed, unreadable } from "./image.ts";
import { cardOf } from "./manifest.ts";
import { originalPath } from "./paths.ts";
import type { Reading } from "./reading.ts";

function contentOf({ files, recipe, table, typed }: Source): string {
  return canonical([files, recipe, files.length > 0 || table.columns, typed !== undefined]);
}

/**
 * A source that is new or has changed is read from its files here, so that its table and its questions are nobody
 * else's word. One that cannot be read stays as it was, or waits.
 */
export async function readSource(reading: Reading, declared: Source): Promise<Source> {
  const { last, mine, faults } = reading;
  const { id, name, description, files, recipe } = declared;
  const entry = last.manifest?.cards[id];
  const [was, own, declaredBefore] = [findNode(last.workspace, id), findNode(mine, id), entry && cardOf(id, entry)].map(
    (card) => (card?.kind === "source" ? card : undefined),
  );
  const dressed = (source: Source): Source => annotated({ ...source, name, description }, annotationsOf(declared));
  const isLike = (other: Source | undefined): boolean =>
    other !== undefined && contentOf(other) === contentOf(declared);
  const waiting = { ...declared, files: [], table: { ...declared.table, version: newId() } };
  const wayOut = `Put the original back, or give ${shown(name)} its file in Whence.`;

  const faultsBefore = faults.length;
  for (const file of files) {
    const path = await reading.alteredCopy(file);
    if (path)
      faults.push(unreadable(path, new Malformed(`is not the file that ${shown(name)} read`, undefined, wayOut), id));
  }
  const wasRead = isLike(declaredBefore) && !last.unreadable.some(({ node }) => node === id);
  const known = wasRead ? was : [was, own].find(isLike);
  if (known) return dressed(known);
  if (files.length === 0) return waiting;

  let path = originalPath(files[0]);
  try {
    const toRead: (FileToRead & SourceFile)[] = [];
    for (const file of files) {
      path = originalPath(file);
      const blob = await reading.original(file);
      if (!blob) throw new Malformed("is missing", undefined, wayOut);
      toRead.push({ ...file, size: blob.size, blob });
    }
    return { ...declared, ...(await reading.plan(toRead, recipe)) };
  } catch (error) {
    if (faults.length === faultsBefore) faults.push(unreadable(path, error, id));
    const columns = recipe.columns.map(({ name, type }) => ({ name, type }));
    return was ? dressed(was) : { ...waiting, table: { ...waiting.table, columns } };
  }
}
