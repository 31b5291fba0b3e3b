import type { ChartSpec, NumberFormat } from "../annotations.ts";
import type { Value } from "../table.ts";

/** Holds for the rows whose column, as DuckDB spells it, is this value, or the value of the parameter of this name. */
export type EmbedCondition = { column: string; value: Value } | { column: string; parameter: string };

export interface EmbedColumn {
  name: string;
  label?: string;
  format?: NumberFormat;
}

/** An earlier run, by the name that it is pinned under. `run` is the start of its id. */
export interface Since {
  pin: string;
  run?: string;
}

/** Why a value has changed. `label` is what its sentence calls the value. */
export interface BridgeEmbed {
  kind: "bridge";
  node: string;
  column: string;
  where: EmbedCondition[];
  label?: string;
  since: Since;
  format?: NumberFormat;
}

/** What stands between `{{` and `}}` in a report. `node` is a name. */
export type Embed =
  | { kind: "value"; node: string; column: string; where: EmbedCondition[]; format?: NumberFormat }
  | { kind: "parameter"; node: string; format?: NumberFormat }
  /** Without `columns`, all of them. `limit` asks for the first rows only, and the report then says so. */
  | { kind: "table"; node: string; columns?: EmbedColumn[]; where: EmbedCondition[]; limit?: number }
  | { kind: "chart"; node: string; chart: ChartSpec; where: EmbedCondition[] }
  | BridgeEmbed;

/** Whether it stands as a paragraph of its own. */
export function isBlock(embed: Embed | undefined): boolean {
  return embed?.kind === "table" || embed?.kind === "chart" || embed?.kind === "bridge";
}
