import type { KeptRun } from "../../model/history/kept.ts";
import type { SourceRun } from "../../model/history/runs.ts";
import { Refusal } from "../../model/refusal.ts";
import type { Since } from "../../model/report/embed.ts";
import { quoted, spell } from "../../model/report/spell.ts";
import { parseReport } from "../../model/report/syntax.ts";
import { sameName } from "../../sql/names.ts";
import { splice } from "../../sql/splice.ts";

const SHORT_ID = 8;

/** How a report names this run. The id keeps it from ever meaning another run that comes to have the name. */
export function sinceOf(runs: readonly SourceRun[], run: SourceRun, pin: string): Since {
  const short = run.id.slice(0, SHORT_ID);
  return { pin, run: runs.some(({ id }) => id !== run.id && id.startsWith(short)) ? run.id : short };
}

/** Throws a `Refusal` unless the name and the id mean one and the same run. */
export function bindRun(runs: readonly SourceRun[], { pin, run: id }: Since): SourceRun {
  const named = runs.find((run) => sameName(run.pin, pin));
  if (id === undefined) {
    if (named) return named;
    const pins = runs.flatMap((run) => (run.pin === undefined ? [] : quoted(run.pin, "'")));
    const wayOut = pins.length > 0 ? `Write one of ${pins.join(", ")}.` : "Pin one in History.";
    throw new Refusal("unknown-run", `No run is pinned as “${pin}”. ${wayOut}`);
  }
  const found = runs.filter((run) => run.id.startsWith(id));
  if (found.length !== 1) {
    const cause = `This workspace's history does not hold the run “${pin}” that this bridge starts from.`;
    throw new Refusal("unknown-run", `${cause} Ask why the value changed, and add that bridge in its place.`);
  }
  const [run] = found;
  if (named === run || (!named && run.pin === undefined)) return run;
  const cause = named
    ? `“${pin}” is now the name of another run than this bridge was made from. To use that one, take out “run ${quoted(id, "'")}”.`
    : `The run of this bridge is pinned as “${run.pin}”. Write that name after “since”.`;
  throw new Refusal("other-run", cause);
}

/** The runs before `past`, under the names that they had when it ended, which are those that its reports use. */
export function runsAsPinnedIn(runs: readonly SourceRun[], past: KeptRun): SourceRun[] {
  const pins = new Map(Object.entries(past.snapshot.pins ?? {}));
  const end = runs.findIndex(({ id }) => id === past.id);
  return runs.slice(0, Math.max(end, 0)).map((run) => ({ ...run, pin: pins.get(run.id) }));
}

function means(since: Since, run: SourceRun): boolean {
  return since.run === undefined ? sameName(run.pin, since.pin) : run.id.startsWith(since.run);
}

export function hasBridgeFrom(text: string, run: SourceRun): boolean {
  return parseReport(text).some(({ embed }) => embed?.kind === "bridge" && means(embed.since, run));
}

/** The text, with the run's new name in each bridge that starts from it. `run` is as it was before. */
export function renamePinInReport(text: string, run: SourceRun, pin: string): string {
  const renamings = parseReport(text).flatMap(({ embed, span }) =>
    embed?.kind === "bridge" && embed.since.pin !== pin && means(embed.since, run)
      ? { ...span, text: spell({ ...embed, since: { ...embed.since, pin } }) }
      : [],
  );
  return splice(text, renamings);
}
