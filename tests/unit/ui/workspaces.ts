import { analyse } from "../../../src/model/freshness/analyse.ts";
import { newRecipe } from "../../../src/model/recipe.ts";
import { emptyWorkspace, type Cell, type Node, type Source } from "../../../src/model/workspace.ts";

/** Here a node's id is its name. */
export function cell(name: string, sql: string): Cell {
  return { kind: "cell", id: name, name, description: "", sql };
}

export function source(name: string, ...fileNames: string[]): Source {
  const file = { sha256: "0".repeat(64), size: 2500, importedAt: "", sheet: null, rowCount: 1200 };
  return {
    kind: "source",
    id: name,
    name,
    description: "",
    files: fileNames.map((name) => ({ ...file, name })),
    recipe: newRecipe(null),
    notices: [],
    questions: [],
    table: { version: "v1", columns: [], rowCount: 1200 },
  };
}

export function analysisOf(...nodes: Node[]) {
  return analyse({ ...emptyWorkspace("Test", new Date(0)), nodes }, {}, "2026-07-31");
}
