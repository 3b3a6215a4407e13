import type { CheckResults, SeriesView, VersionView } from "@/lib/api/schemas/series";
import {
  formatMeasureName,
  listResultColumns,
  summarizeGain,
  summarizeStudy,
  toVersionColumn,
} from "@/lib/presentation/benchmarks";
import {
  formatCulpritPatches,
  summarizeBuild,
  summarizeCheckResults,
  summarizePatchSteps,
  summarizeTests,
} from "@/lib/presentation/checks";
import { formatMailTables } from "@/lib/presentation/mail-table";
import {
  describeOverlap,
  describeTrailer,
  describeTriage,
  describeTurn,
  formatProbeName,
  summarizeConcernInVersion,
  summarizeProbe,
} from "@/lib/presentation/review";
import {
  describePatches,
  EMPTY_SUMMARY,
  formatStatusSummary,
  formatVersionName,
  formatVersionNameByNumber,
} from "@/lib/presentation/summaries";
import {
  describeBranches,
  describeCommitfestStatus,
  listCommitLines,
  summarizeCommitStatus,
} from "@/lib/presentation/upstream";
import { formatCompilerWarning } from "@/lib/runner-protocol/compiler-warnings";
import { formatCount, formatShortSha } from "@/lib/util/text";
import { formatTable } from "./terminal";

const MAX_SHOWN_WARNINGS = 10;

const MAX_NAME_LENGTH = 60;

/** A benchmark parameter may be a whole query. The results table shows it in full. */
function truncateMiddle(name: string): string {
  const line = name.replace(/\s+/g, " ");
  return line.length <= MAX_NAME_LENGTH
    ? line
    : `${line.slice(0, MAX_NAME_LENGTH / 2 - 1)}…${line.slice(-MAX_NAME_LENGTH / 2)}`;
}

function formatLabeledList(title: string, names: readonly string[]): string | null {
  return names.length > 0 ? `${title}: ${names.join(", ")}` : null;
}

/** Returns the failure details of a version or a trial, which do not fit in the version table. */
function formatFailureDetails({
  apply,
  build,
  tests,
  steps = [],
  probes = [],
}: CheckResults & Partial<VersionView>): string[] {
  const { needsRebase } = apply;
  const failureDetails = [
    ...probes.map(({ name, crash }) => crash && `Probe ${name} crashes:\n${crash}`),
    apply.state === "conflict" || apply.state === "empty" || apply.way === "fuzz" ? apply.message : null,
    build.message,
    needsRebase && `Needs a rebase since ${formatShortSha(needsRebase.commit)} ${needsRebase.subject}`,
    ...build.warnings.slice(0, MAX_SHOWN_WARNINGS).map(formatCompilerWarning),
    tests.message,
    ...tests.crashes.map(
      ({ suite, cause, died }) =>
        `Crash in ${suite}${died.length > 0 ? `, which aborted ${formatCount(died.length, "other test")}` : ""}: ${cause}`,
    ),
    formatLabeledList("Changed, and compiled by no build", build.uncompiledFiles),
    formatLabeledList("Added, and skipped", tests.addedButSkipped),
    formatLabeledList("Newly failing", tests.newlyFailing),
    formatLabeledList("Failing as on the version before", tests.early.stillFailing),
    ...steps.flatMap((step) =>
      step.breaks.map(({ test, since }) => `${test} fails from ${formatCulpritPatches(step, since)}`),
    ),
    ...probes.map(({ name, state, message }) => (state === "error" ? `Probe ${name}: ${message}` : null)),
    formatLabeledList("Edits or deletes expected output", tests.expectedOutput.edited),
  ];
  return [...new Set(failureDetails.filter((detail) => detail !== null))];
}

function formatStatusLines(series: SeriesView): string[] {
  const committed = summarizeCommitStatus(series);
  return [
    describeTurn(series.turn),
    ...series.turn.obstacles.map(
      ({ text, key, canBeAccepted }) =>
        `  Before a commit: ${text}${canBeAccepted ? ` (can be accepted as ${key})` : ""}`,
    ),
    ...series.trailers.map(
      (trailer) => `${formatVersionNameByNumber(series, trailer.version)}: ${describeTrailer(trailer)}`,
    ),
    ...(committed ? [formatStatusSummary(committed)] : []),
    ...listCommitLines(series).map(
      ({ role, commit: { sha, subject, branches } }) =>
        `${committed ? "  " : ""}${role} ${formatShortSha(sha)} ${subject} (${describeBranches(branches)})`,
    ),
    ...series.commitfest.map(
      (entry) => `Commitfest ${entry.commitfest}: ${describeCommitfestStatus(entry)} (${entry.url})`,
    ),
    ...describeTriage(series),
    ...series.overlaps.map(
      (overlap) => `Series ${overlap.id}, ${overlap.title}, also changes ${describeOverlap(overlap)}`,
    ),
    ...series.related.map(({ id, title }) => `Related: series ${id}, ${title}`),
    ...(series.pollProblem ? [`New mail may be missing. ${series.pollProblem}`] : []),
  ];
}

export function formatSeriesDetails(series: SeriesView): string {
  const { id, title, url, versions, trials, measures, concerns, sidePatches, progress } = series;
  const formatRow = (name: string, formatCell: (version: VersionView) => string): string[] => [
    name,
    ...versions.map(formatCell),
  ];
  const rows = [
    formatRow("", formatVersionName),
    formatRow("Patches", describePatches),
    formatRow("Applies, builds", (version) => formatStatusSummary(summarizeBuild(version))),
    formatRow("Tests against base", ({ tests }) => formatStatusSummary(summarizeTests(tests))),
    ...(versions.some(({ steps }) => steps.length > 0)
      ? [formatRow("Patch by patch", (version) => formatStatusSummary(summarizePatchSteps(version)))]
      : []),
    ...trials.map((trial) =>
      formatRow(`Trial ${trial.id}: ${trial.title}`, ({ number }) =>
        formatStatusSummary(number === trial.version ? summarizeCheckResults(trial) : EMPTY_SUMMARY),
      ),
    ),
    ...measures.map((measure) =>
      formatRow(truncateMiddle(formatMeasureName(measure)), (version) =>
        formatStatusSummary(summarizeGain(toVersionColumn(version), measure)),
      ),
    ),
    ...concerns.map((concern) =>
      formatRow(`Concern ${concern.id}: ${concern.topic ?? concern.title}`, ({ number }) =>
        formatStatusSummary(summarizeConcernInVersion(concern, number)),
      ),
    ),
    ...series.probes.map((probe) =>
      formatRow(`Probe ${probe.id}: ${formatProbeName(probe)}`, ({ probes }) =>
        formatStatusSummary(summarizeProbe(probes, probe.id)),
      ),
    ),
  ];
  const namedResults = [
    ...versions.map((version) => [formatVersionName(version), version] as const),
    ...trials.map((trial) => [`Trial ${trial.id}`, trial] as const),
  ];
  const failureDetails = namedResults.flatMap(([name, results]) =>
    formatFailureDetails(results).map((detail) => `${name}: ${detail.replaceAll("\n", "\n    ")}`),
  );
  const sidePatchLines = sidePatches.map(
    ({ id, filename, messageId, reason }) => `Side patch ${id}, ${filename ?? `in ${messageId}`}: ${reason}`,
  );
  const heading = [`Series ${id}: ${title}`, url, ...formatStatusLines(series)].join("\n");
  const studyLines = series.studies.map(
    (study) => `Study ${study.id}, ${study.title}: ${study.message ?? summarizeStudy(study).text}`,
  );
  const sections = [failureDetails, sidePatchLines, studyLines].map((lines) => lines.join("\n"));
  return [
    heading,
    formatTable(rows),
    ...sections,
    formatMailTables(measures, listResultColumns(series)),
    progress.summary,
  ]
    .filter(Boolean)
    .join("\n\n");
}
