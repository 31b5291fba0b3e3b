import { isDamage } from "../engine/cache-file.ts";
import { isEngineTrouble } from "../engine/errors.ts";
import { messageOf, Refusal } from "../model/refusal.ts";
import type { TableInfo } from "../model/table.ts";
import type { AssetKey } from "../storage/keys.ts";
import type { Snapshot } from "./snapshot.ts";

/** One failure may be chance. A file that stops the engine every time must not stand in the way of its replacement. */
const ATTEMPTS = 2;

/** Whether the table is in the engine, or could be put there from its cache file. For callers that can do without. */
export async function openCached(snapshot: Snapshot, info: TableInfo, hasOrigins: boolean): Promise<boolean> {
  if (snapshot.tables.find(info.version)) return true;
  if ((snapshot.tables.failedOpenings.get(info.version) ?? 0) >= ATTEMPTS) return false;
  return attach(snapshot, info, hasOrigins).catch((error: unknown) => {
    if (isEngineTrouble(error)) throw error;
    return false;
  });
}

/** For a result that cannot be built again. False only where its file is absent, or is proven to be damaged. */
export function openOnlyCopy(snapshot: Snapshot, info: TableInfo, cellName: string): Promise<boolean> {
  return attach(snapshot, info, false).catch((error: unknown) => {
    if (isEngineTrouble(error)) throw error;
    const fault = `The stored result of ${cellName} could not be opened (${messageOf(error)})`;
    throw new Refusal("result-unreadable", `${fault}. Try again, or run the cell for a new one.`, { cause: error });
  });
}

/** Damage among a file's rows shows only when they are read. True where `error` is that, and the file is given up. */
export async function dropIfDamaged(
  { tables, observer }: Snapshot,
  { version }: TableInfo,
  error: unknown,
): Promise<boolean> {
  if (!isDamage(error)) return false;
  await observer?.ondamaged(`cache/${version}`);
  if (tables.placeOf(version) === "file") await tables.drop(version);
  return true;
}

async function attach(
  { readAsset, tables, engine, observer }: Snapshot,
  info: TableInfo,
  hasOrigins: boolean,
): Promise<boolean> {
  const asset: AssetKey = `cache/${info.version}`;
  const file = await readAsset(asset);
  if (file === undefined) return false;
  if (file instanceof Blob) {
    // An engine that cannot start says nothing about the file.
    await engine.start();
    try {
      await tables.attach(info, file, hasOrigins);
      return true;
    } catch (error) {
      if (!isDamage(error)) throw error;
      // To DuckDB, a file that the browser fails to read looks damaged too. Reading it here rejects in that case.
      await file.stream().pipeTo(new WritableStream());
    }
  }
  await observer?.ondamaged(asset);
  return false;
}
