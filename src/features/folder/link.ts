import * as v from "valibot";
import { FORMAT, readContents } from "../../model/format/format.ts";
import type { Database } from "../../storage/database.ts";
import { readFolderRecords, writeFolderRecords } from "../../storage/folder-records.ts";
import { Folder, type FolderHandle } from "../../storage/folder.ts";
import { AgreementSchema, ProgressSchema, type Agreement, type Progress } from "./link-records.ts";

/** As much of a stored agreement as it takes to migrate its workspace. */
const VersionedSchema = v.looseObject({ format: v.number(), image: v.looseObject({}) });

/** A workspace's tie to its folder, as storage holds it. */
export class Link {
  readonly folder: Folder;
  progress: Progress;
  /** It may be stored only once the document that goes with it is. */
  agreement: Agreement;
  readonly #database: Database;
  readonly #workspace: string;
  #stored: Agreement | undefined;

  constructor(database: Database, workspace: string, folder: Folder, agreement: Agreement, progress: Progress) {
    this.#database = database;
    this.#workspace = workspace;
    this.folder = folder;
    this.agreement = agreement;
    this.progress = progress;
  }

  static async load(database: Database, workspace: string): Promise<Link | undefined> {
    const { handle, image, progress } = await readFolderRecords(database, workspace);
    if (!handle || !image || !progress) return undefined;
    const { format, image: agreed, ...rest } = v.parse(VersionedSchema, image);
    const { workspace: read } = readContents(
      { format, workspace: agreed.workspace, outcomes: {}, runs: [] },
      "The folder",
    );
    const agreement = v.parse(AgreementSchema, { ...rest, image: { ...agreed, workspace: read } });
    const folder = new Folder(handle as FolderHandle);
    const link = new Link(database, workspace, folder, agreement, v.parse(ProgressSchema, progress));
    link.#stored = agreement;
    return link;
  }

  get isStored(): boolean {
    return this.#stored === this.agreement;
  }

  /** The changes take effect here only once they are durable. */
  async store(changes: Partial<Progress> = {}, agreement = this.agreement): Promise<void> {
    const progress = { ...this.progress, ...changes };
    await writeFolderRecords(this.#database, this.#workspace, {
      progress,
      ...(this.#stored !== agreement && { image: { ...agreement, format: FORMAT } }),
      ...(!this.#stored && { handle: this.folder.handle }),
    });
    [this.progress, this.agreement, this.#stored] = [progress, agreement, agreement];
  }
}
