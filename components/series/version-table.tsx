import type { ReactNode } from "react";
import {
  getChangesHref,
  getConcernPagePath,
  getMailHref,
  getProbePagePath,
  getResultHref,
  getSeriesHref,
} from "@/lib/api/page-urls";
import type { SeriesView, TrialView, VersionView } from "@/lib/api/schemas/series";
import { findMeasureResult, formatMeasureName, summarizeGain, toVersionColumn } from "@/lib/presentation/benchmarks";
import { summarizeBuild, summarizeCheckResults, summarizePatchSteps, summarizeTests } from "@/lib/presentation/checks";
import { formatProbeName, summarizeConcernInVersion, summarizeProbe } from "@/lib/presentation/review";
import { describePatches, EMPTY_SUMMARY, formatVersionName, type StatusSummary } from "@/lib/presentation/summaries";
import { FormattedDate } from "../ui/formatted-date";
import { Link } from "../ui/link";
import { ScrollArea } from "../ui/scroll-area";
import { StatusText } from "../ui/status-text";

interface RowDefinition {
  key: string;
  name: ReactNode;
  getSummary(version: VersionView): StatusSummary;
  getDetailsHref(version: VersionView, seriesId: number): string | undefined;
}

const INTERDIFF_ROW: RowDefinition = {
  key: "since",
  name: "Since previous version",
  getSummary: ({ number }) => (number > 1 ? { tone: "plain", text: "compare" } : EMPTY_SUMMARY),
  getDetailsHref: ({ number }, seriesId) => getChangesHref(seriesId, number, { against: number - 1 }),
};

const PATCH_STEPS_ROW: RowDefinition = {
  key: "steps",
  name: "Patch by patch",
  getSummary: summarizePatchSteps,
  getDetailsHref: ({ number }, seriesId) => getSeriesHref(seriesId, `tests/${number}#steps`),
};

function buildRowDefinitions({ id, versions, trials, measures, probes, concerns }: SeriesView): RowDefinition[] {
  return [
    {
      key: "patches",
      name: "Patches",
      getSummary: (version) => ({ tone: "plain", text: describePatches(version) }),
      getDetailsHref: ({ number }) => getChangesHref(id, number),
    },
    ...(versions.length > 1 ? [INTERDIFF_ROW] : []),
    {
      key: "build",
      name: "Applies, builds",
      getSummary: summarizeBuild,
      getDetailsHref: ({ number }) => getSeriesHref(id, `tests/${number}`),
    },
    {
      key: "tests",
      name: "Tests against base",
      getSummary: ({ tests }) => summarizeTests(tests),
      getDetailsHref: ({ number }) => getSeriesHref(id, `tests/${number}`),
    },
    ...(versions.some(({ steps }) => steps.length > 0) ? [PATCH_STEPS_ROW] : []),
    ...Array.from(
      Map.groupBy(trials, ({ title }) => title),
      ([title, titleTrials]): RowDefinition => {
        const findTrial = ({ number }: VersionView): TrialView | undefined =>
          titleTrials.findLast(({ version }) => version === number);
        return {
          key: `trial-${title}`,
          name: `Trial: ${title}`,
          getSummary: (version) => {
            const trial = findTrial(version);
            return trial ? summarizeCheckResults(trial) : EMPTY_SUMMARY;
          },
          getDetailsHref: (version) => {
            const trial = findTrial(version);
            return trial && getSeriesHref(id, `trials/${trial.id}`);
          },
        };
      },
    ),
    ...measures.map(
      (measure, index): RowDefinition => ({
        key: `measure-${index}`,
        name: formatMeasureName(measure),
        getSummary: (version) => summarizeGain(toVersionColumn(version), measure),
        getDetailsHref: (version) =>
          getResultHref(id, findMeasureResult(version, measure)) ?? getSeriesHref(id, "performance"),
      }),
    ),
    ...concerns.map(
      (concern): RowDefinition => ({
        key: `concern-${concern.id}`,
        name: (
          <>
            {concern.title}{" "}
            {concern.topic && <span className="tag whitespace-nowrap font-normal">{concern.topic}</span>}
          </>
        ),
        getSummary: ({ number }) => summarizeConcernInVersion(concern, number),
        getDetailsHref: () => getSeriesHref(id, getConcernPagePath(concern.id)),
      }),
    ),
    ...probes.map(
      (probe): RowDefinition => ({
        key: `probe-${probe.id}`,
        name: `Probe: ${formatProbeName(probe)}`,
        getSummary: (version) => summarizeProbe(version.probes, probe.id),
        getDetailsHref: () => getSeriesHref(id, getProbePagePath(probe.id)),
      }),
    ),
  ];
}

export function VersionTable({ series, versions }: { series: SeriesView; versions: VersionView[] }): ReactNode {
  const { id } = series;
  return (
    // Right-to-left, so that an overflowing table is initially scrolled to the newest version.
    <ScrollArea label="Versions" className="box [direction:rtl]">
      <table className="grid-table [direction:ltr]">
        <thead>
          <tr>
            <th scope="col" className="bg-panel sticky left-0">
              Version
            </th>
            {versions.map((version) => (
              <th key={version.number} scope="col" className="whitespace-nowrap">
                <Link href={getMailHref(id, version.messageId)} className="underline">
                  {formatVersionName(version)}
                </Link>{" "}
                <span className="font-normal text-muted">
                  · <FormattedDate date={version.date} />
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {buildRowDefinitions(series).map(({ key, name, getSummary, getDetailsHref }) => (
            <tr key={key}>
              <th scope="row" className="min-w-36 max-w-96 sm:min-w-48 bg-page wrap-anywhere sticky left-0">
                {name}
              </th>
              {versions.map((version) => (
                <td key={version.number}>
                  <StatusText
                    summary={getSummary(version)}
                    href={getSummary(version) === EMPTY_SUMMARY ? undefined : getDetailsHref(version, id)}
                  />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollArea>
  );
}
