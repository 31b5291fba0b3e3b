import { createReader } from "../../src/files/reader.ts";
import type { Answers } from "../../src/model/question.ts";

/** Plans a csv, or a workbook's first sheet, with no engine. */
export async function planned(content: string | Uint8Array, answers?: Answers) {
  const name = typeof content === "string" ? "input.csv" : "input.xlsx";
  const reading = createReader().start();
  const { blob, sha256, sheets } = await reading.copy(new Blob([content as BlobPart]), name);
  const sheet = sheets?.[0].name ?? null;
  const file = { name, blob, sha256, sheet, size: blob.size, importedAt: "2026-08-01T00:00:00.000Z" };
  return reading.plan([file], { sheet, overrides: {}, columns: [], answers });
}

/** The file rows that are left out for a reason. */
export function leftOutAs(reason: string, { files }: Awaited<ReturnType<typeof planned>>) {
  return (files[0].account?.leftOut ?? [])
    .filter((run) => run.reason === reason)
    .flatMap(({ firstRow, lastRow }) => Array.from({ length: lastRow - firstRow + 1 }, (_, at) => firstRow + at));
}
