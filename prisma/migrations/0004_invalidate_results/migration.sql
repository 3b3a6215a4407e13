-- A reader with a password and no confirmed address can only have come from open sign-up.
UPDATE "User" SET role = 'guest' WHERE role = 'reader' AND NOT "emailVerified"
  AND id IN (SELECT "userId" FROM "Account" WHERE "providerId" = 'credential');

-- Only the project's branch was scanned. The next scan reads every commit again.
UPDATE "Commit" SET "branches" = ARRAY["Project"."branch"] FROM "Project"
  WHERE "Project"."id" = "projectId" AND "Project"."branch" IS NOT NULL;
UPDATE "Source" SET "dueAt" = now() WHERE "kind" IN ('commits', 'commitfest');

-- A conflict may have been a failure of git, and an empty result a patch that was already committed. Both are applied again.
DELETE FROM "Target" WHERE "state" <> 'applied';

-- The rules for dates, links and branch names changed, so the background job parses stored mail again.
INSERT INTO "Setting" ("name", "value") SELECT 'derive-cursor:' || "id", '0' FROM "Project";

-- The planner queues each deleted run again, if a watched series still requires it.

-- A suite that executed no test counted as passed.
DELETE FROM "Run" WHERE state = 'done' AND result->>'kind' = 'test' AND result->>'unfinished' IS NULL
  AND NOT jsonb_path_exists(result, '$.tests[*] ? (@.status != "skipped")');

-- The buffer count was right only for read-only queries on permanent tables.
DELETE FROM "Run" WHERE state IN ('done', 'error') AND result->>'kind' = 'benchmark'
  AND job->'benchmark'->'metrics' ? 'buffers' AND (
    job->'benchmark'->>'run' !~* '^(\s*(select|with|values|table|set)\M[^;\\]*(;|$))+\s*$'
    OR (job->'benchmark'->>'run') || (job->'benchmark'->>'params') ~* '\m(into|update|delete)\M'
    OR result->>'observations' ~ 'Buffers: [^\\]*local ');

-- A crash in a probe was part of its output, without a backtrace.
DELETE FROM "Run" WHERE state = 'done' AND result->>'kind' = 'probe' AND result->>'output' ~ '(?n)^\[server\] ';
