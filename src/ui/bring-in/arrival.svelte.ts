import type { DbtImport } from "../../features/exchange/import/dbt.ts";

/** The account of a project that has just come in. It outlasts the change of workspace that closes other dialogs. */
class Arrival {
  shown = $state.raw<DbtImport>();
}

export const arrival = new Arrival();
