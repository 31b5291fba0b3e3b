export { ungrouped } from "../../engine/decimal.ts";
export type { Profile } from "./queries/profile.ts";
export type { Area } from "./queries/rows.ts";
export * from "./queries/settings.ts";
export type { Totals } from "./queries/totals.ts";
