import { warmUp } from "../engine/warm-up.ts";
import type { WorkspaceManager } from "../features/workspaces/manager.ts";
import { layOut } from "../ui/graph/drawing/elk-worker.ts";
import type { GraphShape } from "../ui/graph/drawing/shape.ts";

const FILE_AND_SOURCE: GraphShape = {
  nodes: ["file", "source"].map((id, layer) => ({ id, layer, width: 100, height: 50 })),
  edges: [{ id: "read", from: "file", to: "source" }],
};

/** Loads and compiles what an empty workspace's first file will need, while the person looks for that file. */
export async function prepareFirstFile({ host }: WorkspaceManager): Promise<void> {
  await Promise.all([import("../ui/bring-in/intake.ts"), warmUp(host.engine)]);
  await layOut(FILE_AND_SOURCE);
}
