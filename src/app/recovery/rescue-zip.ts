import { BlobZip } from "../../files/zip/blob-zip.ts";
import { safeFileName } from "../../model/escaping.ts";
import type { Salvaged } from "./salvage.ts";

/** `missing` is what the browser could not read, or the zip has no room for. */
export async function rescueZip(salvaged: Salvaged): Promise<{ file: File; missing: string[] }> {
  const { name, cells, files, writings, records, unreadable } = salvaged;
  const zip = new BlobZip();
  const missing = [...unreadable];
  const taken = new Set<string>();

  async function add(folder: string, wanted: string, read: () => Blob): Promise<void> {
    const [, stem = "", extension = ""] = /^(.*?)(\.\w{1,8})?$/s.exec(wanted) ?? [];
    const base = `${folder}/${safeFileName(stem)}`;
    let path = `${base}${extension}`;
    for (let copy = 2; taken.has(path.toLowerCase()); copy++) path = `${base} (${copy})${extension}`;
    taken.add(path.toLowerCase());
    try {
      zip.store(path, new Uint8Array(await read().arrayBuffer()));
    } catch {
      missing.push(wanted);
    }
  }

  for (const cell of cells) await add("cells", `${cell.name}.sql`, () => new Blob([cell.sql]));
  for (const each of writings) await add(each.folder, each.name, () => new Blob([each.text]));
  for (const file of files) await add("files", file.name, () => file.blob);
  for (const [key, value] of records) {
    await add("records", `${key.replace(/^workspace\/[^/]+\//, "")}.json`, () => new Blob([asJson(value)]));
  }
  return { file: new File([zip.end()], `${safeFileName(name)} (recovered).zip`, { type: "application/zip" }), missing };
}

function asJson(record: unknown): string {
  return JSON.stringify(record ?? null, (_, value: unknown) => (typeof value === "bigint" ? String(value) : value), 2);
}
