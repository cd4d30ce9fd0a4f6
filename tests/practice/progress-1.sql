-- A progress file of version 1. It stands for files that students hold, so it never changes.
PRAGMA user_version = 1;
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY, time REAL NOT NULL, exercise TEXT NOT NULL, chapter TEXT NOT NULL,
    fingerprint TEXT NOT NULL, status TEXT NOT NULL, score INTEGER NOT NULL, max_score INTEGER NOT NULL);
CREATE INDEX attempts_by_exercise ON attempts (exercise, id);
CREATE TABLE mistakes (attempt INTEGER NOT NULL REFERENCES attempts, id TEXT NOT NULL, message TEXT NOT NULL);
CREATE TABLE hints (exercise TEXT PRIMARY KEY, shown INTEGER NOT NULL);
INSERT INTO attempts VALUES (1, 1798236000.0, 'gd_step', 'optimization.py', 'a1', 'failed', 0, 10);
INSERT INTO attempts VALUES (2, 1798236060.0, 'gd_step', 'optimization.py', 'b2', 'failed', 0, 10);
INSERT INTO mistakes VALUES (1, 'gd_uphill', 'It steps along the gradient.');
INSERT INTO mistakes VALUES (2, 'gd_uphill', 'It steps along the gradient.');
INSERT INTO hints VALUES ('svm_loss', 1);
