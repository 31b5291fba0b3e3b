import type { Session } from "../../actions/session.ts";
import { addFile, type Imported } from "../../actions/sources/add.ts";
import { appendFile } from "../../actions/sources/append.ts";
import { holdingFile } from "../../actions/sources/held-file.ts";
import { LooksFamiliar } from "../../actions/sources/likeness.ts";
import type { DiskFile } from "../../actions/sources/links.ts";
import { MissingColumns } from "../../actions/sources/readers-check.ts";
import { replaceFile } from "../../actions/sources/replace.ts";
import { counted } from "../../model/counted.ts";
import { asKind, getNode, isWaiting, type NodeId, type Source } from "../../model/workspace.ts";
import { importScreen } from "../import/request.svelte.ts";
import { attempt, messages } from "../shell/messages.svelte.ts";
import { changeLink } from "./link-changes.svelte.ts";
import { placeOf } from "./notice-place.ts";
import { questions, type Destination } from "./questions.svelte.ts";
import { isRoutine } from "../../model/notices.ts";

/** A file that a person handed over, with the way back to it on disk where the browser gives one. */
export interface Incoming {
  file: File;
  handle?: Promise<DiskFile | undefined>;
}

/** `only` is the SHA-256 of the one file to replace. */
type Way = "replace" | "append" | { only: string };

const LINES_REPORTED = 8;

function sourceOf(session: Session, id: NodeId): Source {
  return asKind(getNode(session.workspace, id), "source");
}

/** `place` is that of the new file among the source's. */
function afterImport(session: Session, source: Source, place: number, { handle }: Incoming): void {
  const { name, sha256 } = source.files[place];
  const question = source.notices.find((notice) => notice.question && notice.file === name);
  if (question) importScreen.open(placeOf(source, question));
  void attempt(async () => {
    const onDisk = await handle;
    if (onDisk) await changeLink(session, { source: source.id, sha256 }, onDisk);
  });
}

function report(source: Source, place: number, isAppended: boolean): void {
  const { name, rowCount } = source.files[place];
  const rows = counted(rowCount, "row");
  const text = isAppended
    ? `Appended ${rows} from ${name}. ${source.name} now has ${counted(source.table.rowCount, "row")}.`
    : `${source.name} now has ${rows} from ${name}.`;
  const lines = source.notices
    .filter((notice) => (notice.file ?? name) === name && !isRoutine(notice))
    .map(({ message }) => message);
  if (lines.length === 0) return void (messages.spoken = text);
  const rest = lines.splice(LINES_REPORTED).length;
  if (rest > 0) lines.push(`See ${counted(rest, "more notice")} on the source.`);
  messages.report(text, lines, `source/${source.id}`);
}

/** Gives a source its next file, and asks which columns replace those that cells miss. */
export function takeNext(session: Session, id: NodeId, incoming: Incoming, way: Way): Promise<void> {
  return holdingFile(session, incoming.file, () => takeHeld(session, id, incoming, way));
}

async function takeHeld(session: Session, id: NodeId, incoming: Incoming, way: Way): Promise<void> {
  const { file } = incoming;
  const only = typeof way === "string" ? undefined : way.only;
  const replaced = sourceOf(session, id).files.findIndex(({ sha256 }) => sha256 === only);
  const mappings = new Map<string, string>();
  const read = (): Promise<Imported> =>
    way === "append" ? appendFile(session, id, file, { mappings }) : replaceFile(session, id, file, { mappings, only });
  messages.withdraw(`source/${id}`);
  for (;;) {
    try {
      await read();
      break;
    } catch (refusal) {
      if (!(refusal instanceof MissingColumns) || refusal.candidates.length < refusal.missing.length) throw refusal;
      const chosen = await questions.ask<[string, string][]>((answer) => ({ kind: "mapping", file, refusal, answer }));
      for (const [column, header] of chosen) mappings.set(column, header);
    }
  }
  const source = sourceOf(session, id);
  const place = only === undefined ? source.files.length - 1 : replaced;
  report(source, place, way === "append");
  afterImport(session, source, place, incoming);
}

/** Adds a file as new sources. If it was dropped on a source, or looks like one's file, asks first. */
export async function intake(
  session: Session,
  incoming: Incoming,
  onadded: (id: NodeId) => void,
  target?: NodeId,
): Promise<void> {
  const { file } = incoming;
  async function add(unlessFamiliar: boolean): Promise<void> {
    const added = await addFile(session, file, { unlessFamiliar });
    messages.spoken = `Added ${file.name} as ${added.map(({ source }) => source).join(", ")}.`;
    onadded(added[0].id);
    for (const { id } of added) afterImport(session, sourceOf(session, id), 0, incoming);
  }
  async function ask(sources: NodeId[]): Promise<void> {
    const isAimed = target !== undefined;
    const to = await questions.ask<Destination>((answer) => ({ kind: "destination", file, sources, isAimed, answer }));
    if (to.way === "add") return add(false);
    for (const id of to.sources) await takeNext(session, id, incoming, to.way);
    onadded(to.sources[0]);
  }

  session.assertWritable();
  if (target !== undefined && isWaiting(sourceOf(session, target)))
    return takeNext(session, target, incoming, "replace");
  await holdingFile(session, file, async () => {
    if (target !== undefined) return ask([target]);
    await add(true).catch((error: unknown) => {
      if (error instanceof LooksFamiliar) return ask(error.sources);
      throw error;
    });
  });
}
