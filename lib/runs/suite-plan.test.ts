import { expect, test, vi } from "vitest";
import { resolveRecipe } from "../projects/recipes";
import { planSuites } from "./suite-plan";

vi.stubEnv("PATCHBENCH_PACKAGE", ".");
const recipe = resolveRecipe("postgres");
const directories = ["contrib/hstore", "src/test/recovery", "src/test/ssl", "src/test/subscription"];
const planSuitesForPaths = (changedPaths, scope) => planSuites(recipe, {}, { changedPaths, directories, ...scope });

test.each([
  [["src/backend/a.c", "contrib/meson.build", "src/test/regress/sql/a.sql", "src/test/perl/A.pm"], ""],
  [["contrib/hstore/sql/a.sql", "contrib/hstore/a.c", "src/bin/psql/t/001_a.pl"], "hstore psql"],
  [["src/pl/plpgsql/src/a.c", "src/test/modules/brin/a.c", "src/test/recovery/t/a.pl"], "plpgsql brin recovery"],
  [["contrib/brin/a.c", "src/test/modules/brin/a.c"], "brin src.test.modules.brin"],
  [["src/backend/access/transam/xlogrecovery.c"], "recovery"],
  [["src/backend/replication/pgoutput/pgoutput.c"], "recovery subscription"],
  [["src/backend/libpq/be-secure-openssl.c"], "ssl"],
])("a change to %j selects the core suites and %j", (paths, expectedNames) => {
  const nearbySuites = planSuitesForPaths(paths).filter(({ relation }) => relation !== "other");
  expect(nearbySuites.map(({ job }) => job.suiteName).join(" ")).toBe(`regress isolation ${expectedNames}`.trim());
});

test("every suite is planned, with its distance from the change", () => {
  const suites = planSuitesForPaths(["contrib/cube/a.c"]);
  expect(suites.map(({ job, relation, sharedDepth }) => `${job.suiteName} ${relation} ${sharedDepth}`)).toEqual([
    ...["regress core 0", "isolation core 0", "cube changed 1", "hstore other 1"],
    ...["recovery other 0", "ssl other 0", "subscription other 0"],
  ]);
});

test("a trial selects suites and tests, and runs their setup in its mode", () => {
  const jobs = planSuitesForPaths([], { only: ["hstore", "regress/join"], mode: recipe.mode.valgrind }).map(
    ({ job }) => job,
  );
  expect(jobs).toMatchObject([
    { suiteName: "regress", tests: ["join"] },
    { folder: "contrib/hstore", tests: null },
  ]);
  expect([jobs[0].profile.needs.at(-1), jobs[0].suite.setup, jobs[0].suite.run]).toEqual([
    "valgrind",
    undefined,
    expect.stringMatching(/exec valgrind.*--suite setup.*--suite "\$SUITE"/s),
  ]);
});
