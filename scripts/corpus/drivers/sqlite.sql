-- The fixed input of SQLite.
CREATE TABLE item (id INTEGER PRIMARY KEY, kind INT, name TEXT, price REAL, data BLOB);
CREATE TABLE kind (id INT PRIMARY KEY, label TEXT UNIQUE, total INT DEFAULT 0) WITHOUT ROWID;
CREATE TRIGGER count_items AFTER INSERT ON item BEGIN
  UPDATE kind SET total = total + 1 WHERE id = new.kind;
END;
WITH RECURSIVE n (i) AS (VALUES (0) UNION ALL SELECT i + 1 FROM n WHERE i < 22)
INSERT INTO kind (id, label) SELECT i, printf('kind-%03d', i * 37 % 101) FROM n;
WITH RECURSIVE n (i, x) AS (
  VALUES (1, 7) UNION ALL SELECT i + 1, (x * 1103515245 + 12345) % 2147483648 FROM n WHERE i < 1200)
INSERT INTO item
SELECT i, x % 23, hex(x) || char(97 + x % 26), x % 10007 / 8.0, zeroblob(x % 300) FROM n;
CREATE INDEX by_name ON item (name COLLATE NOCASE);
CREATE INDEX by_kind ON item (kind, price DESC);
ANALYZE;
SELECT label, total, count(*), round(avg(price), 3), max(name)
FROM item JOIN kind ON kind.id = item.kind GROUP BY label HAVING count(*) > 40 ORDER BY 4;
SELECT id, rank() OVER w, sum(price) OVER (w ROWS 2 PRECEDING) FROM item WHERE id % 97 = 0
WINDOW w AS (PARTITION BY kind % 3 ORDER BY price);
SELECT count(*), sum(length(data)) FROM item WHERE name LIKE '%3%7_' OR name GLOB '31[3-5]*';
SELECT a.id, b.id FROM item a LEFT JOIN item b ON a.kind = b.kind AND b.price = a.price + 1
WHERE a.id < 200 AND b.id NOT NULL;
SAVEPOINT edit;
UPDATE item SET name = upper(substr(name, 3)) || id, data = NULL WHERE kind IN (1, 5, 9);
DELETE FROM item WHERE price > (SELECT avg(price) FROM item);
SELECT count(*), total(price), min(name) FROM item;
ROLLBACK TO edit;
RELEASE edit;
INSERT INTO kind VALUES (3, 'other', 1) ON CONFLICT (id) DO UPDATE SET total = -total RETURNING *;
ALTER TABLE item RENAME COLUMN price TO cost;
SELECT kind FROM item WHERE cost < 20 EXCEPT SELECT id FROM kind WHERE total % 2;
SELECT json_group_object(label, json_array(id, total)) ->> '$.kind-037' FROM kind;
SELECT date('2001-02-03', '+400 days'), strftime('%j %w', '1999-12-31'), quote(x'00ff'), 1e300 / 7;
PRAGMA integrity_check;
