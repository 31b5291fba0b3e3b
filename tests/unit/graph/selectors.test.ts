import { expect, test } from "vitest";
import { selectNodes } from "../../../src/ui/graph/drawing/selectors.ts";
import { analysisOf, cell, source } from "../ui/workspaces.ts";

const { workspace, graph } = analysisOf(
  source("orders", "shop.xlsx"),
  source("rates", "fx.csv"),
  cell("stg_orders", "FROM orders"),
  cell("stg_rates", "FROM rates"),
  cell("Net sales", "FROM stg_orders, stg_rates"),
  cell("total", 'FROM "Net sales"'),
  cell("2+2", "SELECT 4"),
);

test.each<[string, string[]]>([
  ["ORDERS", ["orders", "stg_orders"]],
  ['"orders"', ["orders"]],
  ["shop.xl", ["orders"]],
  ["+stg_orders", ["orders", "stg_orders"]],
  ["orders+", ["orders", "stg_orders", "Net sales", "total"]],
  ["orders+1", ["orders", "stg_orders"]],
  ["2+total", ["stg_orders", "stg_rates", "Net sales", "total"]],
  ["0+total", ["total"]],
  ["1+stg_rates+1", ["rates", "stg_rates", "Net sales"]],
  ["@stg_orders", ["orders", "rates", "stg_orders", "stg_rates", "Net sales", "total"]],
  ["stg_*", ["stg_orders", "stg_rates"]],
  ["*t*es", ["rates", "stg_rates", "Net sales"]],
  ["total rates", ["rates", "total"]],
  ["orders+,rates+", ["Net sales", "total"]],
  ["stg_*,+total,orders+ rates", ["rates", "stg_orders"]],
  ["net sales+", ["Net sales", "total"]],
  ['"net sales"+ orders', ["orders", "Net sales", "total"]],
  ["2+2", ["2+2"]],
  ['+"2+2"', ["2+2"]],
  ["missing+", []],
  ["+", []],
  [",", []],
  ['"', []],
  ["(", []],
  [" ", []],
])("%s finds %j", (search, names) => {
  expect(selectNodes(workspace, graph, search)).toEqual(names);
});
