export const INTRODUCTION = `## Monthly revenue

An invented coffee wholesaler's first half of 2026. Two files feed four SQL cells and a report.

Try it: in **01_clean_orders**, change \`= 'paid'\` to \`<> 'cancelled'\`. The cells and the report below it go stale, and **Run stale** reruns just those.`;

export const CELLS = [
  {
    name: "01_clean_orders",
    description: "Paid orders, each with its month. The export spells the status in several ways.",
    sql: `SELECT order_id, strftime(order_date, '%Y-%m') AS month, customer_id, product, amount
FROM orders
WHERE lower(trim(status)) = 'paid'`,
  },
  {
    name: "02_monthly_revenue",
    description: "Revenue by month of order.",
    sql: `SELECT month, count(*) AS order_count, sum(amount) AS revenue
FROM "01_clean_orders"
GROUP BY month
ORDER BY month`,
  },
  {
    name: "03_segment_summary",
    description: "Revenue by customer segment. It leaves out orders whose customer is not in the list.",
    sql: `SELECT c.segment, count(*) AS order_count, sum(o.amount) AS revenue
FROM "01_clean_orders" o
JOIN customers c USING (customer_id)
GROUP BY c.segment
ORDER BY revenue DESC`,
  },
  {
    name: "04_half_year",
    description: "The headline figures, with the revenue that no segment has.",
    sql: `SELECT sum(revenue) AS revenue,
  sum(order_count) AS order_count,
  sum(revenue) FILTER (month >= '2026-04')
    / sum(revenue) FILTER (month < '2026-04') - 1 AS growth,
  sum(revenue) - (SELECT sum(revenue) FROM "03_segment_summary") AS unassigned
FROM "02_monthly_revenue"`,
  },
];
