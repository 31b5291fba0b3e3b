import type { SelectBlock } from "./block.ts";
import type { StoredRelation } from "./context.ts";
import { emptyFlow, flowOfOutput, isGrouped, mergeFlows, type Flow } from "./flow.ts";
import { planGroups } from "./groups.ts";
import { locate } from "./locate.ts";
import { LineageColumns } from "./probe.ts";
import { planRows } from "./rows.ts";
import { WHOLE_ROW, type Delivery, type Demand, type Tracer } from "./tracer.ts";
import { planWindow } from "./windows.ts";

/** Turns a demand for rows of a SELECT into demands on the tables that it reads. */
export async function traceSelect(
  tracer: Tracer,
  block: SelectBlock,
  result: StoredRelation,
  { rows, columns }: Demand,
): Promise<void> {
  const probe = new LineageColumns();
  const plan = (flow: Flow): Promise<Delivery> =>
    (isGrouped(block) ? planGroups : planRows)(tracer, block, flow, probe);

  const flows = columns.map((column) => {
    if (column === WHOLE_ROW) return emptyFlow(true);
    const output = block.outputs[column];
    const written = [output.expression ?? [], ...output.starred.map(({ replacement }) => replacement ?? [])].flat();
    for (const marked of written.length > 0 || !output.item ? written : [output.item]) tracer.mark(marked);
    return flowOfOutput(block, output);
  });
  const windows = [];
  for (const use of mergeFlows(flows).windows) {
    const window = await planWindow(tracer, block, use, probe);
    if (!window) continue;
    flows.push(window.own);
    windows.push({ find: window.find, deliver: await plan(window.read) });
  }
  const deliver = await plan(mergeFlows(flows));

  const located = await locate(tracer, block, probe, { result, rows, readsWindows: windows.length > 0 });
  await deliver(located.chosen);
  for (const window of windows) await window.deliver(await window.find(located));
}
