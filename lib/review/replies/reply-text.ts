// Formats a review as the plain text of a mail.

import type { ConcernEventView, ConcernView } from "../../api/schemas/review";
import type { NewReview } from "../../api/schemas/review-requests";
import type { SeriesView, VersionView } from "../../api/schemas/series";
import { formatDiffLine } from "../../diff/lines";
import { toVersionColumn } from "../../presentation/benchmarks";
import { summarizeBuild, summarizeTests } from "../../presentation/checks";
import { formatMailTables } from "../../presentation/mail-table";
import { formatProbeName, isConcernUnresolved, summarizeConcernState, summarizeProbe } from "../../presentation/review";
import { formatVersionName, formatVersionNameByNumber, summarizeBlocker } from "../../presentation/summaries";
import { formatShortSha, wrapText } from "../../util/text";

type CodeExcerpt = Pick<ConcernView["anchor"], "path" | "code">;

/** A concern, and those of its events that belong to this review. */
export interface ReviewItem {
  concern: ConcernView;
  events: ConcernEventView[];
  /** The concern's code in the reviewed version, if it was raised on an earlier one. */
  reviewedVersionCode: CodeExcerpt | null;
}

const MAX_QUOTED_LINES = 25;

const toCapitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
const wrapParagraph = (text: string, indent = ""): string => wrapText(text, { indent }).join("\n");
const quoteLines = (lines: readonly string[]): string => lines.map((line) => `> ${line}`.trimEnd()).join("\n");

/** Markdown is readable as plain text, so this only wraps prose. Code, tables and quotes keep their line breaks. */
export function convertMarkdownToPlainText(markdown: string): string {
  let fence = "";
  const lines = markdown
    .trimEnd()
    .split("\n")
    .flatMap((line) => {
      if (fence) {
        if (!line.trim().startsWith(fence) || line.trim().replaceAll(fence.charAt(0), ""))
          return [`    ${line}`.trimEnd()];
        fence = "";
        return [];
      }
      fence = /^ {0,3}(`{3,}|~{3,}) *[\w+-]* *$/.exec(line)?.[1] ?? "";
      if (fence) return [];
      if (/^( {4}|\t|>|\|)/.test(line) || !line.trim()) return [line.trimEnd()];
      const [bullet = ""] = /^ *([-*+]|\d+[.)]) +/.exec(line) ?? [];
      const [first = "", ...rest] = wrapText(line.slice(bullet.length), { indent: " ".repeat(bullet.length) });
      return [bullet + first.trimStart(), ...rest];
    });
  return lines.join("\n");
}

function formatQuotedCode({ path, code }: CodeExcerpt): string {
  return code.length > 0 ? quoteLines([`+++ b/${path}`, ...code.slice(-MAX_QUOTED_LINES).map(formatDiffLine)]) : "";
}

function formatReviewItem(
  { concern, events, reviewedVersionCode }: ReviewItem,
  series: SeriesView,
  version: VersionView,
): string[] {
  const { title, topic, weight, anchor, history } = concern;
  const isOpeningEvent = ({ id }: ConcernEventView): boolean => id === history[0]?.id;
  const formatEvent = (event: ConcernEventView): string[] => {
    const state =
      event.state &&
      !isOpeningEvent(event) &&
      `${toCapitalized(event.state)} in ${formatVersionNameByNumber(series, event.version)}`;
    const citation = event.mail && `${state ? ": see" : "See"} <${event.mail}>`;
    return [
      state || citation ? wrapParagraph(`${state || ""}${citation || ""}.`) : "",
      convertMarkdownToPlainText(event.note),
    ];
  };
  // The opening note refers to the code of the version that the concern was raised on.
  const isNew = events.some(isOpeningEvent);
  const quote =
    formatQuotedCode(isNew ? anchor : (reviewedVersionCode ?? anchor)) ||
    (anchor.passage ? quoteLines(anchor.passage.split("\n")) : "");
  const updatedCodeParts =
    isNew && reviewedVersionCode && formatQuotedCode(reviewedVersionCode) !== quote
      ? [`In ${formatVersionName(version)} it reads:`, formatQuotedCode(reviewedVersionCode)]
      : [];
  const subject =
    anchor.test ??
    anchor.measure ??
    (anchor.symbol ? `${anchor.symbol}()` : !anchor.path && anchor.patch && `patch ${anchor.patch}`);
  const qualifiers = [
    subject,
    anchor.version !== version.number && `raised on ${formatVersionNameByNumber(series, anchor.version)}`,
  ]
    .filter(Boolean)
    .join(", ");
  const probeParts = series.probes
    .filter((probe) => probe.concern === concern.id)
    .map((probe) =>
      wrapParagraph(
        `The output of ${formatProbeName(probe)} on ${formatVersionName(version)}: ${summarizeProbe(version.probes, probe.id).text}.`,
      ),
    );
  const heading = wrapParagraph(
    `[${[weight, topic].filter(Boolean).join(", ")}] ${title}${qualifiers ? ` (${qualifiers})` : ""}`,
  );
  const [openingEvents, laterEvents] = [
    events.filter(isOpeningEvent),
    events.filter((event) => !isOpeningEvent(event)),
  ];
  return [
    quote,
    heading,
    ...openingEvents.flatMap(formatEvent),
    ...updatedCodeParts,
    ...laterEvents.flatMap(formatEvent),
    ...probeParts,
  ];
}

function formatTestResults({ probes }: SeriesView, version: VersionView): string {
  const { apply, tests } = version;
  if (!apply.base) return "";
  const testNamesByTitle = {
    "Newly failing": tests.newlyFailing,
    Fixed: tests.fixed,
    Added: tests.added,
    Flaky: tests.flaky,
  };
  const rows = [
    ["Build", summarizeBuild(version).text],
    ...(tests.state === "skipped" ? [] : [["Tests", summarizeTests(tests).text]]),
    ...Object.entries(testNamesByTitle).flatMap(([title, names]) =>
      names.length > 0 ? [[title, names.join(", ")]] : [],
    ),
    ...probes.map((probe) => ["Probe", `${formatProbeName(probe)}: ${summarizeProbe(version.probes, probe.id).text}`]),
    ...version.blockers.map((blocker) => ["Blocker", summarizeBlocker(blocker).text]),
  ];
  const indent = " ".repeat(17);
  const lines = rows.map(
    ([title = "", text = ""]) => `  ${title}`.padEnd(indent.length) + wrapParagraph(text, indent).trimStart(),
  );
  return [`${formatVersionName(version)} against its base, ${formatShortSha(apply.base)}:`, "", ...lines].join("\n");
}

/** `words` is `text` without the generated parts, which any other review of the version would also contain. */
export function formatReplyText(
  series: SeriesView,
  version: VersionView,
  items: readonly ReviewItem[],
  review: NewReview,
  signer: string,
): { text: string; words: string } {
  const otherUnresolvedConcerns = series.concerns.filter(
    (concern) => isConcernUnresolved(concern) && !items.some((item) => item.concern.id === concern.id),
  );
  const unresolvedLines = otherUnresolvedConcerns.map((concern) =>
    convertMarkdownToPlainText(`- ${concern.title} (${concern.weight}; ${summarizeConcernState(concern).text})`),
  );
  const authoredParts = [
    convertMarkdownToPlainText(review.summary),
    ...items.flatMap((item) => formatReviewItem(item, series, version)),
  ];
  const generatedParts = [
    unresolvedLines.length > 0 && ["Not settled yet:", ...unresolvedLines].join("\n"),
    review.tests && formatTestResults(series, version),
    review.benchmarks && formatMailTables(series.measures, [toVersionColumn(version)]),
  ];
  const trailers = review.trailers.map((tag) => `${tag}: ${signer}`).join("\n");
  const joinParagraphs = (parts: (string | false)[]): string => `${parts.filter(Boolean).join("\n\n")}\n`;
  return {
    text: joinParagraphs([...authoredParts, ...generatedParts, trailers]),
    words: joinParagraphs([...authoredParts, trailers]),
  };
}
