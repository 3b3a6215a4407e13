import type { ReactNode } from "react";
import { getChangesHref, getResultHref, getSeriesHref } from "@/lib/api/page-urls";
import type { ConcernLocation, ConcernView } from "@/lib/api/schemas/review";
import type { SeriesView, TestsView, VersionView } from "@/lib/api/schemas/series";
import { findMeasureResult, formatMeasureName, summarizeGain, toVersionColumn } from "@/lib/presentation/benchmarks";
import { describeConcernLocation } from "@/lib/presentation/review";
import { EMPTY_SUMMARY, formatVersionNameByNumber, type StatusSummary } from "@/lib/presentation/summaries";
import { DiffExcerpt } from "../diff/diff-excerpt";
import { getLineElementId } from "../diff/element-ids";
import { Collapsible } from "../ui/collapsible";
import { Link } from "../ui/link";
import { StatusText } from "../ui/status-text";

const MAX_EXPANDED_DIFF_LINES = 20;

interface Props {
  series: SeriesView;
  concern: ConcernView;
}

export function LocationDiff({ series, location }: { series: SeriesView; location: ConcernLocation }): ReactNode {
  const label = `What changed in ${formatVersionNameByNumber(series, location.version)}`;
  const excerpt = <DiffExcerpt lines={location.diff} label={label} />;
  return location.diff.length > MAX_EXPANDED_DIFF_LINES ? <Collapsible label={label}>{excerpt}</Collapsible> : excerpt;
}

export function summarizeLocationChange({ change }: ConcernLocation): StatusSummary {
  return { tone: change === "same" ? "plain" : "warning", text: change };
}

function summarizeAnchoredTest(tests: TestsView, name: string): StatusSummary {
  if (tests.newlyFailing.includes(name)) return { tone: "bad", text: "newly failing" };
  const testNamesByStatus = {
    "fails on the base too": tests.alreadyFailing,
    flaky: tests.flaky,
    removed: [...tests.removed, ...tests.sincePrevious.removed],
    "aborted by a crash": tests.crashes.flatMap(({ died }) => died),
  };
  const [text] = Object.entries(testNamesByStatus).find(([, names]) => names.includes(name)) ?? [];
  if (text) return { tone: "warning", text };
  return tests.state === "passed" || tests.state === "failed"
    ? { tone: "plain", text: "no failure reported" }
    : EMPTY_SUMMARY;
}

function AnchoredResultStatus({ series, concern: { anchor }, version }: Props & { version: VersionView }): ReactNode {
  const measure = series.measures.find((measure) => formatMeasureName(measure) === anchor.measure);
  if (measure)
    return (
      <StatusText
        summary={summarizeGain(toVersionColumn(version), measure)}
        href={getResultHref(series.id, findMeasureResult(version, measure))}
      />
    );
  return (
    <StatusText
      summary={anchor.test ? summarizeAnchoredTest(version.tests, anchor.test) : EMPTY_SUMMARY}
      href={getSeriesHref(series.id, `tests/${version.number}`)}
    />
  );
}

function ConcernCodeLocation({
  series,
  concern: { anchor },
  location,
}: Props & { location: ConcernLocation | undefined }): ReactNode {
  if (!location)
    return (
      <span className="text-muted">This version's patches do not include this code, or some patches are missing.</span>
    );
  const { version, path, line, patches } = location;
  const href =
    getChangesHref(series.id, version, { patch: patches[0] }) +
    (path && line ? `#${getLineElementId(path, line)}` : "");
  return (
    <>
      <div className="flex flex-wrap gap-x-3">
        <Link href={href}>
          <code>{describeConcernLocation(location)}</code>
        </Link>
        {(version !== anchor.version || location.change !== "same") && (
          <StatusText summary={summarizeLocationChange(location)} />
        )}
      </div>
      <LocationDiff series={series} location={location} />
    </>
  );
}

/** Shows the state of a concern's code, test or result in each version. */
export function ConcernTimeline({ series, concern }: Props): ReactNode {
  const { anchor, places: locations } = concern;
  const isAnchoredToResult = anchor.test ?? anchor.measure;
  if (!isAnchoredToResult && locations.length === 0) return null;
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1.5">
      {series.versions.slice((anchor.version ?? 1) - 1).map((version) => (
        <div key={version.number} className="contents">
          <dt className="font-medium">{formatVersionNameByNumber(series, version.number)}</dt>
          <dd className="space-y-1">
            {isAnchoredToResult ? (
              <AnchoredResultStatus {...{ series, concern, version }} />
            ) : (
              <ConcernCodeLocation
                {...{ series, concern }}
                location={locations.find((location) => location.version === version.number)}
              />
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
