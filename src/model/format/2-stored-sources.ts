import type { Node, NodeId, Source } from "../workspace.ts";
import type { Migration } from "./migrations.ts";

/** In a snapshot, a node's id stands for the node as the snapshot before has it. */
interface HasNodes {
  nodes: (Node | NodeId)[];
}

/** A step that changes every stored source: the workspace's own, and those in its snapshots. */
function changingSources(change: (source: Source) => Source): Migration {
  const changed = (workspace: HasNodes): HasNodes => ({
    ...workspace,
    nodes: workspace.nodes.map((node) => (typeof node !== "string" && node.kind === "source" ? change(node) : node)),
  });
  return (older) => {
    const { workspace, runs } = older as { workspace: HasNodes; runs: { snapshot?: { workspace: HasNodes } }[] };
    return {
      ...older,
      workspace: changed(workspace),
      runs: runs.map((run) =>
        run.snapshot ? { ...run, snapshot: { ...run.snapshot, workspace: changed(run.snapshot.workspace) } } : run,
      ),
    };
  };
}

/** Format 1 did not trim text. */
export const keepSpaces = changingSources((source) => ({
  ...source,
  recipe: { ...source.recipe, overrides: { ...source.recipe.overrides, keepSpaces: true } },
}));

/** Format 2 finds tables and types by other rules, which must not change a stored table unasked. */
export const pinReadings = changingSources((source) => {
  const { files, recipe } = source;
  if (files.length === 0) return source;
  const columns = recipe.columns.map((column) =>
    column.undecided ? { ...column, storedAsText: true as const } : column,
  );
  return {
    ...source,
    files: files.map((file) => ({ ...file, recorded: true, pinned: true })),
    recipe: { ...recipe, columns },
    unreviewed: true,
  };
});
