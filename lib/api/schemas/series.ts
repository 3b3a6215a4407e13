import { z } from "zod";
import { CompilerWarning } from "../../runner-protocol/reports";
import { Blocker } from "./blockers";
import { BenchmarkResultView, Measure, StudyView } from "./performance";
import { ConcernView, ProbeOutcome, ProbeView, ReviewTurn, SeriesOverlap, TrailerView, TriageView } from "./review";
import { UpstreamStatus } from "./upstream";

export const ProjectView = z.object({
  name: z.string(),
  repo: z.string().nullable(),
  branch: z.string().nullable(),
  recipe: z.string().nullable(),
  testLevel: z.enum(["quick", "full"]),
  hasOwnTopics: z.boolean(),
  archive: z.string().nullable(),
  commitfest: z.string().nullable(),
  hackorum: z.string().nullable(),
  pollSeconds: z.number(),
  public: z.boolean(),
});
export type ProjectView = z.output<typeof ProjectView>;

export const ImportResultView = z.object({
  mails: z.number(),
  added: z.number(),
  series: z.array(z.object({ id: z.number(), title: z.string(), url: z.string(), versions: z.number() })),
  warnings: z.array(z.string()),
  refused: z
    .array(z.object({ file: z.string(), message: z.string() }))
    .describe("The files of an imported directory that are not mail."),
});
export type ImportResultView = z.output<typeof ImportResultView>;

export const SourceView = z.object({
  kind: z.enum(["archive", "imap", "commitfest", "commits"]),
  url: z.string(),
  watch: z.boolean(),
  checkedAt: z.string().nullable(),
  problem: z.string().nullable(),
});
export type SourceView = z.output<typeof SourceView>;

export const CorrectionView = z.object({
  id: z.number(),
  summary: z.string(),
  by: z.string(),
  date: z.string(),
});
export type CorrectionView = z.output<typeof CorrectionView>;

export const PatchView = z.object({
  id: z.number(),
  filename: z.string().nullable(),
  subject: z.string().nullable(),
  files: z.array(z.string()),
  added: z.number(),
  removed: z.number(),
});
export type PatchView = z.output<typeof PatchView>;

export const ApplyView = z.object({
  state: z.enum(["pending", "applied", "conflict", "empty", "error", "skipped"]),
  base: z.string().nullable(),
  baseReason: z.string().nullable(),
  commit: z.string().nullable(),
  way: z
    .enum(["exact", "three-way", "fuzz"])
    .nullable()
    .describe("The least strict apply strategy that any patch needed."),
  message: z.string().nullable(),
  needsRebase: z
    .object({ commit: z.string(), subject: z.string(), message: z.string() })
    .nullable()
    .describe("For the newest version: the first upstream commit on which it no longer applies."),
});
export type ApplyView = z.output<typeof ApplyView>;

/** `failed` is caused by the patch, and `error` by the machine or the recipe. */
export const CheckState = z.enum(["pending", "passed", "failed", "error", "skipped"]);
export type CheckState = z.output<typeof CheckState>;

export const BuildView = z.object({
  state: CheckState,
  seconds: z.number().nullable(),
  message: z.string().nullable(),
  run: z.number().nullable(),
  warnings: z.array(CompilerWarning).describe("The warnings that the base does not have."),
  uncompiledFiles: z.array(z.string()).describe("The changed source files that no build compiled."),
});
export type BuildView = z.output<typeof BuildView>;

export const TestChanges = z.object({
  newlyFailing: z.array(z.string()),
  alreadyFailing: z.array(z.string()),
  fixed: z.array(z.string()),
  added: z.array(z.string()),
  removed: z.array(z.string()),
  flaky: z.array(z.string()),
});
export type TestChanges = z.output<typeof TestChanges>;

export const SuiteView = z.object({
  name: z.string(),
  isNearChange: z.boolean().describe("Whether the suite is among those that run first, and on every version."),
  state: CheckState,
  message: z.string().nullable().describe("The error, or why the whole suite was skipped."),
  passed: z.number(),
  failed: z.number().describe("Includes tests that also fail on the base, and tests aborted by a server crash."),
  skipped: z.number(),
  skips: z.array(z.object({ reason: z.string().nullable(), tests: z.array(z.string()) })),
  seconds: z.number().nullable(),
  run: z.number().nullable(),
});
export type SuiteView = z.output<typeof SuiteView>;

export const TestsView = TestChanges.extend({
  state: CheckState,
  message: z.string().nullable(),
  complete: z.boolean().describe("Whether every suite of the recipe has run on this version."),
  passed: z.number(),
  failed: z.number(),
  skipped: z.number(),
  addedButSkipped: z.array(z.string()),
  suites: z.array(SuiteView).describe("The suites that run on this version, those most related to the change first."),
  omittedSuiteCount: z.number().describe("The number of the recipe's suites that do not run on this version."),
  sincePrevious: TestChanges,
  crashes: z
    .array(z.object({ suite: z.string(), cause: z.string(), died: z.array(z.string()) }))
    .describe("`died` lists the tests that the crash aborted. They appear in no other list."),
  early: z
    .object({ fixed: z.array(z.string()), stillFailing: z.array(z.string()) })
    .describe("While the suites run: the results of an early run of the tests that failed on the previous version."),
  expectedOutput: z
    .object({ edited: z.array(z.string()), extended: z.array(z.string()) })
    .describe(
      "Changed expected-output files. A file is `extended` if lines are only added to it, and its test changes too.",
    ),
});
export type TestsView = z.output<typeof TestsView>;

/** The apply, build and test results of a version or a trial. */
export const CheckResults = z.object({
  apply: ApplyView,
  build: BuildView,
  tests: TestsView,
});
export type CheckResults = z.output<typeof CheckResults>;

/** The results of a patch, applied on top of the preceding patches. */
export const PatchStepView = z.object({
  patch: z.number(),
  build: CheckState,
  run: z.number().nullable(),
  breaks: z
    .array(z.object({ test: z.string(), since: z.number() }))
    .describe(
      "The version's new failures that first appear at this patch. If earlier patches could not be tested, `since` is the first of them.",
    ),
});
export type PatchStepView = z.output<typeof PatchStepView>;

export const TrialView = CheckResults.extend({
  id: z.number(),
  version: z.number().nullable().describe("Null if its mail is no longer classified as a version."),
  title: z.string(),
  against: z.enum(["the base", "the series underneath"]).describe("The baseline of the results."),
  benchmarks: z.array(BenchmarkResultView).describe("Empty if it has the same patches as its version."),
});
export type TrialView = z.output<typeof TrialView>;

export const VersionOutline = z.object({
  number: z.number(),
  label: z.string().nullable(),
  messageId: z.string(),
  sender: z.string(),
  senderName: z.string(),
  date: z.string().nullable(),
  complete: z.boolean(),
  reason: z.string(),
  patches: z.array(PatchView),
  branch: z
    .string()
    .nullable()
    .describe("The branch that the file names of `patches` indicate. Null for the project's branch."),
  otherSets: z.array(z.object({ branch: z.string(), patches: z.array(PatchView) })),
});
export type VersionOutline = z.output<typeof VersionOutline>;

export const VersionView = VersionOutline.extend(CheckResults.shape).extend({
  steps: z.array(PatchStepView).describe("Empty unless the version has several patches and applies."),
  benchmarks: z.array(BenchmarkResultView),
  probes: z.array(ProbeOutcome),
  blockers: z.array(Blocker).describe("The version's failures and missing results."),
});
export type VersionView = z.output<typeof VersionView>;

export const SeriesOutline = z.object({
  id: z.number(),
  project: z.string(),
  title: z.string(),
  url: z.string(),
  watched: z.boolean(),
  messageIds: z.array(z.string()),
  versions: z.array(VersionOutline),
  sidePatches: z
    .array(PatchView.extend({ messageId: z.string(), set: z.number(), reason: z.string() }))
    .describe("`set` is equal for side patches that were sent together."),
});
export type SeriesOutline = z.output<typeof SeriesOutline>;

export const ProgressView = z.object({
  finished: z.boolean(),
  summary: z.string(),
});
export type ProgressView = z.output<typeof ProgressView>;

export const SeriesView = SeriesOutline.extend(UpstreamStatus.shape)
  .extend(TriageView.shape)
  .extend({
    related: z
      .array(z.object({ id: z.number(), title: z.string() }))
      .describe("The series that this one links to, or that link to it."),
    overlaps: z.array(SeriesOverlap),
    pollProblem: z.string().nullable().describe("The error from the last attempt to fetch the thread."),
    versions: z.array(VersionView),
    trials: z.array(TrialView),
    modes: z.array(z.string()).describe("The names of the recipe's test modes."),
    measures: z.array(Measure),
    studies: z.array(StudyView),
    probes: z.array(ProbeView),
    concerns: z.array(ConcernView),
    trailers: z.array(TrailerView),
    turn: ReviewTurn,
    progress: ProgressView,
  });
export type SeriesView = z.output<typeof SeriesView>;

export const MailView = z.object({
  id: z.number(),
  messageId: z.string(),
  parent: z.number().nullable(),
  subject: z.string(),
  sender: z.string(),
  senderName: z.string(),
  date: z.string().nullable(),
  text: z.string(),
  attachments: z.array(z.object({ number: z.number(), filename: z.string().nullable(), bytes: z.number() })),
  archiveUrl: z.string().nullable(),
  warnings: z.array(z.string()),
  version: z
    .number()
    .nullable()
    .describe("The version that this mail contains. `patch` is set if the version's other patches are in other mails."),
  patch: z.number().nullable(),
  sidePatches: z.array(z.object({ id: z.number(), filename: z.string().nullable(), reason: z.string() })),
});
export type MailView = z.output<typeof MailView>;
