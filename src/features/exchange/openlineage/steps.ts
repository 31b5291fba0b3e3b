import type { CellRun, CheckRun, SourceRun } from "../../../model/history/runs.ts";

/** Milliseconds since 1970. */
export interface Period {
  start: number;
  end: number;
}

/** A cell's run, or checks of one table that were evaluated one after another. */
export type RunStep = Period & ({ cell: CellRun } | { checks: CheckRun[] });

const LAST_INSTANT = Date.UTC(9999, 11, 31);

function periodOf({ startedAt, durationMs }: CellRun | CheckRun): Period {
  const start = Date.parse(startedAt);
  return { start, end: start + durationMs };
}

/** What a run did, in order. Undefined where one of its times is no time, as a bundle may hold. */
export function timeline(run: SourceRun): (Period & { steps: RunStep[] }) | undefined {
  const single: RunStep[] = [
    ...run.cells.map((cell) => ({ ...periodOf(cell), cell })),
    ...(run.checks ?? []).map((check) => ({ ...periodOf(check), checks: [check] })),
  ];
  const start = Date.parse(run.startedAt);
  const ended = run.endedAt === null ? undefined : Date.parse(run.endedAt);
  const times = [start, ended ?? start, ...single.flatMap((step) => [step.start, step.end])];
  if (!times.every((time) => time >= 0 && time <= LAST_INSTANT)) return undefined;

  const steps: RunStep[] = [];
  for (const step of single.sort((a, b) => a.start - b.start)) {
    const last = steps.at(-1);
    if (last && "checks" in last && "checks" in step && sameTable(last.checks[0], step.checks[0])) {
      last.checks.push(...step.checks);
      last.end = step.end;
    } else steps.push({ ...step, start: Math.max(start, step.start) });
  }
  // Durations are rounded, and come from another clock, so a step can seem to end after the next has begun.
  for (const [at, step] of steps.entries()) {
    step.end = Math.max(step.start, Math.min(step.end, steps[at + 1]?.start ?? ended ?? Infinity));
  }
  return { start, end: Math.max(ended ?? start, steps.at(-1)?.end ?? start), steps };
}

function sameTable(a: CheckRun, b: CheckRun): boolean {
  return a.node === b.node && a.name === b.name && a.version === b.version;
}
