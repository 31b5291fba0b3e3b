/** Under 1 for a quick trial, whose figures say little. */
export const SCALE = Number(process.env.WHENCE_BENCH_SCALE ?? 1);

export const scaled = (rows: number) => Math.round(rows * SCALE);

export const roundsOr = (usual: number) => Number(process.env.WHENCE_BENCH_ROUNDS ?? usual);

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Runs the sides one after another, round after round, so that a slow spell of the machine falls on all of them. A side
 * times its own work, and should leave its browser idle.
 */
export async function turnAbout<Sides extends Record<string, (round: number) => Promise<unknown>>>(
  usualRounds: number,
  sides: Sides,
) {
  const samples: Record<string, unknown[]> = {};
  for (let round = 0; round < roundsOr(usualRounds); round++) {
    for (const [name, side] of Object.entries(sides)) (samples[name] ??= []).push(await side(round));
  }
  return samples as { [Name in keyof Sides]: Awaited<ReturnType<Sides[Name]>>[] };
}
