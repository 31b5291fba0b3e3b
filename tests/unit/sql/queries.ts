/** One query a line. Each runs on the oracle's tables, and reads `orders`. */
export const QUERIES = String.raw`
FROM orders
FROM"orders"WHERE"orders".id>1
FROM 'orders' WHERE orders.id = 1
from ORDERS select Orders.id, orders.address.city,
TABLE orders ORDER BY orders.id LIMIT 1
DESCRIBE orders
DESCRIBE SELECT orders.id FROM orders
SELECT column_name, min FROM (SUMMARIZE orders)
SELECT main.orders.id FROM main.orders
SELECT orders.id FROM temp.main.orders
FROM query_table('orders')
FROM query_table([orders, 'main.orders'])
FROM histogram_values(orders, id)
SELECT orders FROM orders
SELECT sum(orders.amount), count(*) FROM orders
SELECT sum(orders.amount) total, count() AS "from" FROM orders GROUP BY ALL ORDER BY ALL DESC NULLS LAST
SELECT total: o.amount * 2, id FROM o: orders
SELECT 'FROM orders' AS note, /* orders /* orders */ */ id AS orders FROM orders -- orders
SELECT orders.* EXCLUDE (orders.tags, address) REPLACE (orders.id + 1 AS id) RENAME (who AS buyer) FROM orders
SELECT * LIKE 'a%' FROM orders
SELECT min(COLUMNS('id|amount')), coalesce(*COLUMNS(['id', 'amount'])) AS c, COLUMNS(c -> c = 'who') FROM orders GROUP BY ALL
SELECT (address).city, address.*, #1 FROM orders
SELECT people.orders, orders.id FROM people LEFT OUTER JOIN orders USING (who)
SELECT orders, id FROM people NATURAL FULL JOIN orders
FROM orders a ASOF LEFT JOIN orders b ON a.who = b.who AND a.sold > b.sold
FROM orders POSITIONAL JOIN people CROSS JOIN range(2) r(n)
FROM orders SEMI JOIN people USING (who) ANTI JOIN (SELECT 1 AS id) x ON x.id = orders.id
FROM people p JOIN (orders JOIN people q ON q.who = orders.who) ON p.who = q.who
FROM people p JOIN orders JOIN people q ON q.who = orders.who ON p.who = q.who
SELECT j.id FROM (orders JOIN people ON orders.who = people.who) AS j
SELECT orders.id FROM (orders JOIN people USING (who)) AS j
SELECT orders.city FROM (orders JOIN range(1) ON true) AS j, (SELECT {city: 1} AS orders)
SELECT orders.city FROM (SELECT {city: 1} AS orders) SEMI JOIN orders ON orders.id = 1
FROM orders, LATERAL (SELECT orders.id + 1), unnest(orders.tags) WITH ORDINALITY AS t(tag, n)
FROM orders, unnest(orders.tags), range(orders.id)
SELECT orders.a FROM orders AS orders(a, b)
SELECT orders.age FROM people orders WHERE EXISTS (FROM orders WHERE orders.id = 3 AND orders.age > 35)
SELECT orders.id FROM orders WHERE amount > (SELECT avg(orders.amount) FROM orders)
SELECT (SELECT max(id) FROM orders) AS top, ARRAY(SELECT id FROM orders ORDER BY id) AS ids
FROM people WHERE who NOT IN (SELECT orders.who FROM orders) OR age > ALL (SELECT id FROM orders) AND 1 = ANY([1])
WITH orders AS (FROM orders WHERE orders.id > 1) SELECT orders.id FROM orders
WITH a AS MATERIALIZED (FROM orders), orders(x) AS NOT MATERIALIZED (SELECT 1) FROM a, orders
WITH orders AS (SELECT 1 AS x) FROM main.orders a, orders b
WITH paid AS (SELECT 1 AS x) SELECT orders.id, x FROM orders, paid
WITH paid AS (SELECT 1 AS x) FROM query_table('orders'), paid
WITH RECURSIVE orders AS (SELECT id FROM orders UNION ALL SELECT id + 2 FROM orders WHERE id < 3) FROM orders
WITH RECURSIVE r(k, n) USING KEY (k) AS (SELECT id, 0 FROM orders UNION SELECT k, n + 1 FROM r WHERE n < 2) FROM r
FROM (WITH orders AS (SELECT 9 AS id) FROM orders) UNION ALL BY NAME FROM orders
((SELECT id FROM orders) EXCEPT ALL (VALUES (1), (5)) INTERSECT SELECT 1) ORDER BY 1 OFFSET 1 ROW FETCH FIRST 2 ROWS ONLY
SELECT orders.id FROM orders UNION SELECT 7 ORDER BY orders.id LIMIT 50%
SELECT ((SELECT 1) + 1) * 2 AS n FROM ((FROM orders) a CROSS JOIN (VALUES (1, 2),) b)
PIVOT orders ON who USING sum(amount) AS total, count(*) GROUP BY sold ORDER BY sold
PIVOT (SELECT who, id FROM orders) ON who || 'x' IN ('annx' AS a, 'bobx') USING max(id)
FROM orders PIVOT (sum(amount) FOR who IN ('ann', 'bob') id IN (1, 2) GROUP BY sold) AS p
UNPIVOT orders ON id, amount AS money INTO NAME what VALUE n
FROM orders UNPIVOT INCLUDE NULLS (n FOR what IN (id, amount)) u
SELECT sum(amount) OVER (w ROWS BETWEEN 1 PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE NO OTHERS) AS s FROM orders WINDOW w AS (PARTITION BY who ORDER BY id) QUALIFY rank() OVER w = 1
SELECT lag(id IGNORE NULLS) OVER (ORDER BY sold RANGE BETWEEN INTERVAL 3 DAYS PRECEDING AND CURRENT ROW) FROM orders
SELECT who, grouping(who), count(*) FROM orders GROUP BY GROUPING SETS ((who, id), (), ROLLUP (sold)), CUBE (who) HAVING count(*) > 0
SELECT DISTINCT ON (who) who, id FROM orders ORDER BY who, id DESC
FROM orders TABLESAMPLE reservoir(3 ROWS) REPEATABLE (1) USING SAMPLE 100% (bernoulli, 7)
SELECT list(DISTINCT id ORDER BY id) FILTER (WHERE id > 1), mode() WITHIN GROUP (ORDER BY who), count(*) FILTER (id = 1) FROM orders
SELECT list_transform(tags, (x, i) -> x + i), list_filter(tags, lambda x: x > 1), [x * 2 FOR x IN tags IF x > 1] FROM orders
SELECT list_transform([address], orders -> orders.city) AS c FROM orders
SELECT {a: id, 'b': [1, 2,]}.a, MAP {who: 1}[who], struct_pack(n := 1), (1, 2) = (id, 2), ARRAY[1] FROM orders
SELECT tags[1], tags[2:], tags[:-1], tags[1:-:2], who[id:id] FROM orders
SELECT orders.who.upper().concat('!') AS loud, (id).abs(), main.lower(who) FROM orders
SELECT CAST(id AS DOUBLE PRECISION), TRY_CAST(who AS DECIMAL(4, 2)), tags::INT[], address::STRUCT(city TEXT), sold::TIMESTAMP WITHOUT TIME ZONE FROM orders
SELECT DATE '2026-01-01', TIMESTAMP WITHOUT TIME ZONE '2026-01-01', DECIMAL(4, 2) '1.5', INTERVAL '1 day', INTERVAL (id) MONTH FROM orders
SELECT trim(BOTH 'a' FROM who), trim(LEADING FROM who), extract(year FROM sold), substring(who FROM id FOR 1), position('n' IN who), left(who, 1) FROM orders
SELECT CASE id WHEN 1 THEN 'a' ELSE 'b' END, CASE WHEN id IS NOT DISTINCT FROM amount THEN 1 END, if(id > 1, 1, 0), -id ** 2 // 3 % 2, id! FROM orders
FROM orders WHERE NOT id NOT BETWEEN 1 AND 2 AND who NOT ILIKE 'x!%' ESCAPE '!' AND who SIMILAR TO '.*' AND id NOTNULL AND 1 IN tags AND who COLLATE nocase ^@ 'A'
SELECT $$it's$$, $q$ $$ orders $q$, E'\' orders', 1_000, .5e1, id<-1 FROM orders
SELECT amount * getvariable('rate') AS gross FROM orders
`
  .trim()
  .split("\n");
