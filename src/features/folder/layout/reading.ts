import type { UnreadableFile } from "../../../core/session/folder-status.ts";
import type { FileToRead, SourcePlan } from "../../../files/reading.ts";
import type { Recipe, SourceFile } from "../../../model/recipe.ts";
import type { Workspace } from "../../../model/workspace.ts";
import type { Image, Texts } from "./image.ts";

/** What reading a folder's cards takes. */
export interface Reading {
  /** The folder's name, for a refusal. */
  label: string;
  texts: Texts;
  last: Image;
  /** The workspace in this browser. */
  mine: Workspace;
  now: Date;
  /** Refuses more cards than the limits allow. */
  checkCount(cards: number): void;
  /** The path of the folder's copy, where that has other bytes. */
  alteredCopy(file: SourceFile): Promise<string | undefined>;
  /** Its true bytes, from the folder or from this browser. */
  original(file: SourceFile): Promise<Blob | undefined>;
  plan(files: (FileToRead & SourceFile)[], recipe: Recipe): Promise<SourcePlan>;
  /** Grows as files are read. */
  faults: UnreadableFile[];
}
