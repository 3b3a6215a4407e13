import type { ReactNode } from "react";
import { ChangesSelector } from "@/components/changes/changes-selector";
import { PatchPairTable } from "@/components/changes/patch-pair-table";
import { TopicHints } from "@/components/changes/topic-hints";
import { VersionDownload } from "@/components/changes/version-download";
import { DiffViewer } from "@/components/diff/diff-viewer";
import type { LineAnnotation } from "@/components/diff/file-lines";
import { getInitialDiff } from "@/components/diff/initial-diff";
import { RaiseConcernButton } from "@/components/review/concern-actions";
import { InlineConcernCard } from "@/components/review/concern-card";
import { MailCommentCard } from "@/components/review/mail-comment-card";
import type { ReviewContext } from "@/components/review/review-context";
import { PreformattedText } from "@/components/ui/preformatted-text";
import { type Caller, canReadPrivateProjects, isAuthenticatedUser } from "@/lib/accounts/roles";
import { getChangesHref, getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import { buildQueryString } from "@/lib/api/query-string";
import { ChangesQuery, parsePathInteger } from "@/lib/api/schemas/queries";
import { loadChangesView } from "@/lib/changes/changes-view";
import type { ChangesView } from "@/lib/diff/schemas";
import { formatPatchTitle } from "@/lib/presentation/summaries";
import { resolveTopics } from "@/lib/projects/topics";
import { loadConcerns } from "@/lib/review/concerns/concern-queries";
import { findTopicHints } from "@/lib/review/concerns/topic-hints";
import { locateCommentsInDiff, locateConcernsInDiff } from "@/lib/review/diff-positions";
import { loadLastReviewedVersion } from "@/lib/review/last-reviewed-version";
import { loadMailedCommentsForVersion } from "@/lib/review/replies/mailed-comments";
import { loadSeenFileKeys } from "@/lib/review/seen-files";
import type { StoredSeries, StoredVersion } from "@/lib/series/queries/load-series";
import { getSeriesVersion } from "@/lib/series/queries/series-accessors";
import { parseInput } from "@/lib/util/validation";
import { loadCurrentCaller, loadReviewContext, type PageProps, withPageErrorHandling } from "../../../../page-data";

async function loadLineAnnotations(
  reviewContext: ReviewContext,
  stored: StoredSeries,
  version: StoredVersion,
  changes: ChangesView,
  caller: Caller,
): Promise<LineAnnotation[]> {
  const concerns = await locateConcernsInDiff(stored, version, changes, await loadConcerns(stored, caller));
  const comments = locateCommentsInDiff(changes, await loadMailedCommentsForVersion(stored, version));
  return [
    ...comments.map(({ item, ...position }, index) => ({
      ...{ ...position, key: `comment ${index}` },
      node: <MailCommentCard reviewContext={reviewContext} comment={item} showsCode={position.line === null} />,
    })),
    ...concerns.map(({ item, ...position }) => ({
      ...{ ...position, key: `concern ${item.id}` },
      node: <InlineConcernCard reviewContext={reviewContext} concern={item} version={version.number} />,
    })),
  ];
}

export default async function ChangesPage({
  params,
  searchParams,
}: PageProps<"series" | "version">): Promise<ReactNode> {
  const [{ series: segment, version: versionSegment }, caller] = [await params, await loadCurrentCaller()];
  const { reviewContext, stored } = await loadReviewContext(segment);
  const { series, reviewerId, topics } = reviewContext;
  const { storedVersion, query, changes } = await withPageErrorHandling(async () => {
    const [storedVersion, query] = [
      getSeriesVersion(stored.versions, parsePathInteger(versionSegment)),
      parseInput(ChangesQuery, await searchParams, "query"),
    ];
    return { storedVersion, query, changes: await loadChangesView(stored, storedVersion, query) };
  });
  const { key, patch, against, isFromGit, message, pairs, files } = changes;
  const [version, againstVersion] = [
    getSeriesVersion(series.versions, storedVersion.number),
    series.versions[(against ?? 0) - 1],
  ];
  // A diff between two individual patches corresponds to no tree, so it has no line numbers to anchor to.
  const hasLineNumbers = !(patch && against);
  const [annotations, seenKeys, lastReviewed] = await Promise.all([
    hasLineNumbers ? loadLineAnnotations(reviewContext, stored, storedVersion, changes, caller) : [],
    isAuthenticatedUser(caller)
      ? loadSeenFileKeys(
          caller.id,
          files.map(({ key }) => key),
        )
      : undefined,
    isAuthenticatedUser(caller) ? loadLastReviewedVersion(stored, caller, storedVersion.number) : null,
  ]);
  const hints = findTopicHints(files, resolveTopics(stored.project.topics));
  const initialDiff = getInitialDiff(files);
  const parameters = { series: series.id, version: storedVersion.number };
  const fullDiffUrl = buildApiPath("GET /series/{series}/versions/{version}/changes", {
    ...parameters,
    formQuery: query,
  });
  // `path` is empty and last, because DiffViewer appends the path of each file.
  const fileTextUrl = buildApiPath("GET /series/{series}/versions/{version}/file", {
    ...parameters,
    formQuery: { patch },
    query: { path: "" },
  });
  const displayedPatch = patch ?? (version.patches.length === 1 ? 1 : null);
  const hasUnappliedVersion = [version, againstVersion].some(
    (candidate) => candidate && candidate.apply.state !== "applied",
  );

  return (
    <>
      <ChangesSelector {...{ series, version, patch, against }} lastReviewed={lastReviewed} />
      <VersionDownload series={series} version={version} mayFetch={canReadPrivateProjects(caller)} />
      {againstVersion && pairs.length > 0 && (
        <PatchPairTable
          pairs={pairs.filter(({ after }) => !patch || after.includes(patch))}
          {...{
            before: againstVersion,
            after: version,
            href: `${getChangesHref(series.id, storedVersion.number, { against })}&`,
          }}
        />
      )}
      {displayedPatch && !against && (
        <div className="flex flex-wrap items-baseline gap-x-4 gap-y-2">
          <h2>{formatPatchTitle(version, displayedPatch)}</h2>
          {reviewerId && (
            <RaiseConcernButton
              label="Raise a concern on this patch"
              series={series.id}
              anchor={{ version: storedVersion.number, patch: displayedPatch }}
              topics={topics}
            />
          )}
        </div>
      )}
      {message && <PreformattedText text={message} />}
      {hasUnappliedVersion && (
        <p className="text-muted">
          {againstVersion
            ? "These versions are not both applied, so their patches are compared as text."
            : "This version is not applied, so it is shown as it was sent."}
        </p>
      )}
      <TopicHints hints={hints} />
      {[version, againstVersion].every((candidate) => candidate?.patches.length !== 0) && (
        <DiffViewer
          key={key}
          {...{ files: initialDiff.files, seenKeys }}
          annotations={annotations.filter(({ path }) => !query.file || path === query.file)}
          href={getSeriesHref(series.id, `changes/${storedVersion.number}?${buildQueryString({ patch, against })}&`)}
          fullDiffUrl={initialDiff.isComplete ? undefined : fullDiffUrl}
          fileTextUrl={isFromGit ? fileTextUrl : undefined}
          concernContext={
            reviewerId && hasLineNumbers
              ? { series: series.id, version: storedVersion.number, patch, topics, hints }
              : undefined
          }
        />
      )}
    </>
  );
}
