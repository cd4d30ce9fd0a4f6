BEGIN TRANSACTION;
CREATE TABLE answers (
            id INTEGER PRIMARY KEY, time TEXT NOT NULL, item TEXT NOT NULL, seed TEXT NOT NULL, part TEXT NOT NULL,
            typed TEXT NOT NULL, status TEXT NOT NULL, mistake TEXT);
INSERT INTO "answers" VALUES(1,'2026-12-26T04:31:34.032258+00:00','svm-table','46391','a','１２','wrong',NULL);
INSERT INTO "answers" VALUES(2,'2026-12-26T04:31:35.038155+00:00','svm-table','46391','b','?','blank',NULL);
INSERT INTO "answers" VALUES(3,'2026-12-26T04:31:39.060384+00:00','backprop-graph','667997','a','1 2 3','wrong',NULL);
CREATE TABLE cards (
            item TEXT PRIMARY KEY, state INTEGER NOT NULL, step INTEGER, stability REAL, difficulty REAL,
            due TEXT NOT NULL, reviewed TEXT NOT NULL);
INSERT INTO "cards" VALUES('svm-table',1,0,0.212,6.4133,'2026-12-26T04:41:36.045607+00:00','2026-12-26T04:31:36.045607+00:00');
INSERT INTO "cards" VALUES('backprop-graph',1,0,0.212,6.4133,'2026-12-26T04:41:40.069631+00:00','2026-12-26T04:31:40.069631+00:00');
COMMIT;
PRAGMA user_version = 1;
