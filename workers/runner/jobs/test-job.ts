import type { TestJob } from "@/lib/runner-protocol/jobs";
import type { TestResult } from "@/lib/runner-protocol/reports";
import { Builder, BuildFailedError } from "../builder";
import type { JobContext } from "../job-context";
import { withMachineLock } from "../locks";
import { attachCrash, buildSuiteResult, createSetupFailureResult, hasSuiteFailed } from "../reports/suite-result";
import { findCrash, PRELOAD_SIGNAL_HANDLER_SCRIPT } from "./backtrace";

const MESON_LOG_GLOB = "*/meson-logs/testlog.json";
// A report that came with the patch or the build must not be mistaken for this run's.
const CLEAR_REPORTS_SCRIPT = "(IFS=; rm -f -- $PATCHBENCH_REPORT $PATCHBENCH_DIFFS)\n";
// Unless tests are selected, TESTS is empty and not exported: some test drivers treat an empty list as "run nothing".
const DECLARE_TESTS_SCRIPT = '[ -n "$TESTS" ] || TESTS=\n';

export async function runTestJob(context: JobContext, job: TestJob): Promise<TestResult> {
  const { sandbox, progress, signal } = context;
  const { suite, suiteName } = job;
  const builder = await Builder.create(context, job.profile);
  const buildLayers = await builder.ensureLayers(job.source);
  let layers = buildLayers;
  try {
    if (suite.setup) layers = await builder.ensureLayersWithSetup(job.source, suite.setup);
  } catch (error) {
    if (!(error instanceof BuildFailedError)) throw error;
    const result = createSetupFailureResult(error.commandResult);
    return attachCrash(result, await findCrash(context, suite, buildLayers, error.commandResult.output));
  }
  const upperLayer = await sandbox.createScratchDirectory();
  const reportPath = suite.report ?? (suite.format === "meson" ? MESON_LOG_GLOB : undefined);

  progress.setActivity(`running ${suiteName}`);
  progress.log(`$ ${suite.run}\n`);
  const commandResult = await withMachineLock("shared", signal, () =>
    sandbox.run({
      command: `${DECLARE_TESTS_SCRIPT}${CLEAR_REPORTS_SCRIPT}${suite.program ? PRELOAD_SIGNAL_HANDLER_SCRIPT : ""}${suite.run}`,
      env: {
        ...suite.env,
        PATCHBENCH_REPORT: reportPath ?? "",
        PATCHBENCH_DIFFS: suite.diffs ?? "",
        SUITE: suiteName,
        FOLDER: job.folder ?? "",
        ...(job.tests && { TESTS: job.tests.join("\n") }),
      },
      hosts: suite.hosts,
      layers,
      upperLayer,
      timeoutSeconds: suite.timeout,
      signal,
      onOutput: (text) => progress.log(text),
    }),
  );

  const readFiles = (pattern: string): Promise<string | null> =>
    sandbox.readFiles([...layers, upperLayer], pattern, signal);
  const [report, diffs] = await Promise.all([
    reportPath ? readFiles(reportPath) : commandResult.stdout,
    suite.diffs ? readFiles(suite.diffs) : null,
  ]);
  const result = buildSuiteResult({
    name: suiteName,
    format: suite.format,
    commandResult,
    report,
    diffs,
    selectedTests: job.tests,
  });
  // A background process may crash without failing a test, so the logs are always searched. The output of a passing
  // suite is not evidence of a crash.
  const output = hasSuiteFailed(result) ? commandResult.output : "";
  return attachCrash(result, await findCrash(context, suite, [...layers, upperLayer], output));
}
