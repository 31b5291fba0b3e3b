import {
  ERR_EOCDR_NOT_FOUND,
  WARNING_APPENDED_DATA,
  WARNING_PREPENDED_DATA,
  WARNING_TRAILING_CENTRAL_DIRECTORY_DATA,
  ZipReader,
  type Entry,
  type Reader,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { Refusal } from "../../model/refusal.ts";

/** The bytes do not follow the format. Each reader says so in its own words. */
export class BrokenZip extends Error {}

/** The file lacks the record that ends every zip. */
export class CutShortZip extends BrokenZip {}

const END_RECORD_SIZE = 22;
/** This entry point of zip.js has no worker and no wasm. Honest writers disagree on what its stricter modes check. */
const OPTIONS = {
  useWebWorkers: false,
  filenameEncoding: "utf-8",
  checkCrc32: true,
  strictness: "tolerant",
  maxAppendedDataSize: 0xffff,
} as const;

/** What a zip's directory says of each entry. None of it is known to be true. */
export async function* listZip(source: Reader<unknown>): AsyncGenerator<Entry> {
  const zip = new ZipReader(source, OPTIONS);
  try {
    yield* zip.getEntriesGenerator();
  } catch (cause) {
    if (cause instanceof Refusal) throw cause;
    const { message } = cause as Error;
    const lacksEnd = message === ERR_EOCDR_NOT_FOUND || source.size < END_RECORD_SIZE;
    throw new (lacksEnd ? CutShortZip : BrokenZip)(message, { cause });
  }
  const warnings = zip.warnings?.map(({ reason }) => reason) ?? [];
  // The end that was found is that of another zip, which is stored inside this one.
  if (warnings.includes(WARNING_PREPENDED_DATA) && warnings.includes(WARNING_APPENDED_DATA)) throw new CutShortZip();
  // A count that is too low would hide the last entries.
  if (warnings.includes(WARNING_TRAILING_CENTRAL_DIRECTORY_DATA)) throw new BrokenZip();
}
