/** Lays a query out afresh. Refuses where that would change its meaning. */
export async function formatSql(sql: string): Promise<string> {
  const { layOutSql } = await import("./lay-out.ts");
  return layOutSql(sql);
}
