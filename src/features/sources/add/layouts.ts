import type { FileToRead } from "../../../files/reading.ts";
import { headerKey } from "../../../files/table/region.ts";
import { lastingName } from "../../../model/file-names.ts";

/** A text file, or one sheet of a workbook, with the headers of its table. */
export interface Piece {
  file: File;
  toRead: FileToRead;
  headers: string[];
}

/** The share of their headers that two sheets of a workbook, or two files of one name, must have in common. */
const LIKE_SHEETS = 0.75;
const LIKE_NAMESAKES = 0.6;

function shareInCommon(one: string[], other: string[]): number {
  const [a, b] = [one, other].map((headers) => new Set(headers.filter(Boolean).map(headerKey)));
  return [...a].filter((key) => b.has(key)).length / Math.max(a.size, b.size, 1);
}

export function areLikeSheets(one: string[], other: string[]): boolean {
  return shareInCommon(one, other) >= LIKE_SHEETS;
}

function areAlike(one: Piece, other: Piece): boolean {
  if (one.file === other.file) return areLikeSheets(one.headers, other.headers);
  const isNamesake = lastingName(one.file.name) === lastingName(other.file.name);
  return shareInCommon(one.headers, other.headers) >= (isNamesake ? LIKE_NAMESAKES : 1);
}

/** The pieces that each source would have. Unless they are stacked, like sheets of one workbook go by their names. */
export function groupByLayout(pieces: Piece[], stack: boolean): Piece[][] {
  const goesByName = (piece: Piece): boolean =>
    !stack && pieces.some((other) => other !== piece && other.file === piece.file && areAlike(piece, other));
  const groups: Piece[][] = [];
  for (const piece of pieces) {
    const group = groups.find(
      ([first, ...rest]) =>
        [first, ...rest.slice(-1)].some((each) => areAlike(each, piece)) &&
        (first.toRead.sheet === piece.toRead.sheet || !(goesByName(first) || goesByName(piece))),
    );
    if (group) group.push(piece);
    else groups.push([piece]);
  }
  return groups;
}

export function filesOf(pieces: Piece[]): File[] {
  return [...new Set(pieces.map(({ file }) => file))];
}
