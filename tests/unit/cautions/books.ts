/** Account 6900 is new: the mapping lacks it. So do the rates March's USD, and the periods April. */
export const BOOKS = {
  "ledger.csv": `entry,day,entity,account,ccy,project,amount
1,2026-01-10,UK,4000,EUR,,-900.00
2,2026-01-12,UK,5000,EUR,P1,300.00
3,2026-01-20,DE,6000,USD,,100.00
4,2026-02-10,UK,4000,EUR,,-950.00
5,2026-02-11,DE,5000,USD,P2,310.00
6,2026-02-25,UK,6100,EUR,,40.00
7,2026-03-10,DE,4000,USD,,-990.00
8,2026-03-15,DE,6900,EUR,P1,55.00
9,2026-03-16,DE,6900,EUR,,5.00
10,2026-04-01,UK,6000,EUR,,100.00
`,
  "mapping.csv": "account,line,flag\n4000,Revenue,\n5000,Materials,IC\n6000,Rent,\n6100,Travel,\n7000,Tax,\n",
  "layout.csv": "line,section,place\nRevenue,Income,1\nMaterials,Costs,2\nRent,Costs,3\nTravel,Costs,4\nTax,Costs,5\n",
  "budget.csv": `month,line,budget
2026-01,Revenue,-880.00
2026-01,Materials,290.00
2026-01,Rent,100.00
2026-02,Revenue,-900.00
2026-02,Materials,300.00
2026-02,Rent,100.00
2026-12,Revenue,-975.00
`,
  "plan.csv": "line,plan\nRevenue,-3000.00\nMaterials,600.00\nRent,200.00\nTravel,30.00\n",
  "payments.csv": "entry,paid\n1,-900.00\n2,300.00\n3,100.00\n4,-950.00\n5,300.00\n6,40.00\n",
  "entities.csv": "entity,region\nUK,Islands\nDE,Mainland\n",
  "watched.csv": "account,owner\n5000,Ann\n",
  "projects.csv": "project,manager\nP1,Ann\nP2,Bob\n",
  "approvals.csv": "entry,status\n1,ok\n2,ok\n3,ok\n4,ok\n5,ok\n6,held\n7,ok\n",
  "ranges.csv": "low,high,class\n4000,4999,Income\n5000,6499,Costs\n",
  "periods.csv":
    "period,opens,closes\nP10,2026-01-01,2026-01-31\nP11,2026-02-01,2026-02-28\nP12,2026-03-01,2026-03-31\n",
  "rates.csv": `month,ccy,rate
2026-01,EUR,1.00
2026-01,USD,0.91
2026-02,EUR,1.00
2026-02,USD,0.92
2026-03,EUR,1.00
2026-04,EUR,1.00
`,
  "journal.csv":
    "month,account,debit,credit,fee\n2026-01,4000,,90.50,\n2026-02,6000,30.00,,2.00\n2026-03,6100,5.00,1.00,\n",
  gl: "SELECT *, strftime(day, '%Y-%m') AS month FROM ledger",
  mapped: "SELECT gl.*, line, flag FROM gl LEFT JOIN mapping USING (account)",
  named: "SELECT gl.*, coalesce(line, 'Unmapped') AS line FROM gl LEFT JOIN mapping USING (account)",
  by_line: "SELECT line, sum(amount) AS actual FROM mapped GROUP BY ALL",
  by_month: "SELECT month, line, sum(amount) AS actual FROM mapped GROUP BY ALL",
  actuals: "SELECT month, line, sum(amount) AS actual FROM named GROUP BY ALL",
  totals: "SELECT line, sum(amount) AS actual FROM named GROUP BY ALL",
  wide: "PIVOT mapped ON month USING sum(amount) GROUP BY line",
  balances: "SELECT account, sum(amount) AS balance FROM gl GROUP BY 1",
  converted: "SELECT gl.*, amount * rate AS eur FROM gl LEFT JOIN rates USING (month, ccy)",
};
