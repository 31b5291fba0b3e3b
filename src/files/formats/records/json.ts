import type { Notice } from "../../../model/recipe.ts";
import { Refusal } from "../../../model/refusal.ts";
import { listSome } from "../../../model/wording.ts";
import type { FileGrid, ReadOptions } from "../../grid/file-grid.ts";
import { nestedNotices } from "../../grid/grid-builder.ts";
import { Damage } from "../../grid/unreadable.ts";
import { contentOf, decodeText } from "../../text/encoding.ts";
import { JsonRows } from "./json-rows.ts";
import { JsonScanner } from "./json-scanner.ts";

interface Member {
  name: string;
  at: number;
  line: number;
  holds: "records" | "no records" | "other";
}

/** The members of an object, and of the objects in it. */
function membersOf(json: JsonScanner, prefix = "", members: Member[] = []): Member[] {
  json.object((key) => {
    if (json.peek() === "{") return void membersOf(json, `${prefix}${key}.`, members);
    const { at, line } = json;
    const second = /^\[\s*([[{\]])/.exec(json.raw())?.[1];
    members.push({
      name: prefix + key,
      at,
      line,
      holds: !second ? "other" : second === "]" ? "no records" : "records",
    });
  });
  return members;
}

/** The one list of records that an object wraps, or undefined where the object is itself a record. */
function wrappedList(members: Member[], fileName: string): Member | undefined {
  const lists = members.filter(({ holds }) => holds === "records");
  if (lists.length <= 1) return lists[0] ?? members.find(({ holds }) => holds === "no records");
  const cause = `holds several lists of records: ${listSome(lists.map(({ name }) => name))}`;
  throw new Refusal("unsupported-file", `${fileName} ${cause}. Save each as a file of its own, and add those.`);
}

function readLines(json: JsonScanner, readRecord: () => void): void {
  const isOneALine = /^\s*[[{].*[\]}]\s*\n/.test(json.source.slice(0, 1 << 20));
  while (json.peek()) {
    const { line } = json;
    try {
      readRecord();
    } catch (error) {
      // A line that lacks its end shows only in the next one.
      throw error instanceof Damage && isOneALine && json.line > line
        ? new Damage(`line ${line} is not valid JSON`)
        : error;
    }
  }
}

/** JSON and JSON Lines. */
export function readJson(bytes: Uint8Array, fileName: string, options: ReadOptions): FileGrid {
  const decoded = decodeText(bytes, fileName, options.encoding);
  const { encoding, notices } = decoded;
  const content = contentOf(decoded);
  const json = new JsonScanner(content, fileName);
  const rows = new JsonRows(json, fileName);
  let reportedAt = 0;
  const readRecord = (): void => {
    rows.readRecord();
    if (json.at - reportedAt > content.length / 100) options.onProgress((reportedAt = json.at) / content.length);
  };

  const ahead = new JsonScanner(content, fileName);
  const members = ahead.peek() === "{" ? membersOf(ahead) : void ahead.raw();
  const isOneValue = ahead.peek() === "";
  const list = isOneValue && members ? wrappedList(members, fileName) : undefined;
  if (list) [json.at, json.line] = [list.at, list.line];
  if (list || (isOneValue && !members)) json.array(readRecord);
  else readLines(json, readRecord);

  const beside = list && members ? members.filter((member) => member !== list).map(({ name }) => name) : [];
  const leftOut: Notice[] =
    beside.length > 0
      ? [{ code: "beside-table", message: `Read the list ${list?.name}, and left out ${listSome(beside)}.` }]
      : [];
  return {
    grid: rows.finish(),
    text: { encoding, delimiter: "" },
    notices: [...notices, ...leftOut, ...nestedNotices([...rows.nested])],
  };
}
