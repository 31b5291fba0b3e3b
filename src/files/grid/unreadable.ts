import { Refusal } from "../../model/refusal.ts";
import { tooLarge } from "./limits.ts";

/** A fault in a workbook's bytes, found by code that does not know the file's name. The message is a clause. */
export class Damage extends Error {}

export const CUT_SHORT = "it is cut short, as by a download that did not finish";

export const SAVE_AS = "Save it as .xlsx or .csv, and add that.";
export const FIND_THE_DATA = "Add the spreadsheet or csv file that holds the data.";
export const UNPACK = "Unpack it, and add the files inside.";

export function unsupported(fileName: string, what: string, wayOut: string): Refusal {
  return new Refusal("unsupported-file", `${fileName} is ${what}, which Whence does not read. ${wayOut}`);
}

export function passwordProtected(fileName: string): Refusal {
  return new Refusal(
    "password-protected",
    `${fileName} is protected by a password. Open it in the program that made it, save a copy without the password, and add that copy.`,
  );
}

export function notXlsx(fileName: string): Refusal {
  return new Refusal(
    "unsupported-file",
    `${fileName} is not an xlsx workbook. Open it in the program that made it, and save it as xlsx or csv.`,
  );
}

export function unknownSheet(fileName: string, name: string, sheets: { name: string }[]): Refusal {
  const names = sheets.map((sheet) => sheet.name).join(", ");
  return new Refusal("unknown-sheet", `${fileName} has no sheet named ${name}. Pick one of its sheets: ${names}.`);
}

/** A library meets damage with any kind of error, in words that would mean nothing to the person. */
export async function throughLibrary<T>(read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    if (cause instanceof Damage || cause instanceof Refusal) throw cause;
    throw new Damage("its content does not follow its format", { cause });
  }
}

/** Turns what goes wrong in a file's bytes into a refusal that names the file. */
export async function refusingDamage<T>(fileName: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge(fileName, "it does not fit in the browser's memory");
    if (!(error instanceof Damage)) throw error;
    throw new Refusal(
      "damaged",
      `${fileName} is damaged: ${error.message}. Get a new copy, or save it again from the program that made it.`,
      { cause: error },
    );
  }
}
