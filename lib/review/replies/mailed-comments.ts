import type { InlineMailComment } from "../../api/schemas/review";
import { loadParsedPatches } from "../../changes/patched-tree";
import { stripDiffsAndSignature } from "../../mail/prose";
import type { StoredMail, StoredSeries, StoredVersion } from "../../series/queries/load-series";
import { findVersionByMailId } from "../../series/queries/series-accessors";
import { loadMailContent } from "../../series/queries/thread";
import { createAsyncCache } from "../../util/async-cache";
import { hashJson } from "../../util/hash";
import { findDiscussedVersion, getVersionsBeforeMail } from "../discussed-version";
import { extractInlineComments } from "./quote-matching";
import { extractTextNotInReview, findReviewMatchingMail, loadSentReviews, type SentReview } from "./sent-reviews";

const MAX_CANDIDATE_VERSIONS = 5;

const mailCommentCache = createAsyncCache<InlineMailComment[]>("comments", 20_000, ({ length }) => length);

/** Returns the versions that `mail` may quote, most likely first. A reply may quote the patches of another mail. */
function getCandidateVersions(series: StoredSeries, mail: StoredMail): StoredVersion[] {
  const discussedVersion = findDiscussedVersion(series, mail)?.version;
  return [...new Set([...(discussedVersion ? [discussedVersion] : []), ...getVersionsBeforeMail(series, mail)])].slice(
    0,
    MAX_CANDIDATE_VERSIONS,
  );
}

/**
 * Breaks a tie between matches: prefers the most likely version, then the `patch` replied to, then the `path` last
 * named. Returns undefined if a tie remains.
 */
function selectBestQuoteMatch<Match extends { file: Pick<InlineMailComment, "version" | "patch" | "path"> }>(
  matches: Match[],
  patch: number | null | undefined,
  path: string | undefined,
): Match | undefined {
  const preferred = { version: matches[0]?.file.version, patch, path };
  const [best, tied] = (["version", "patch", "path"] as const).reduce((candidates, field) => {
    const narrowed = candidates.filter(({ file }) => file[field] === preferred[field]);
    return narrowed.length > 0 ? narrowed : candidates;
  }, matches);
  return tied ? undefined : best;
}

async function loadMailCommentsUncached(
  series: StoredSeries,
  mail: StoredMail,
  reviews: readonly SentReview[],
): Promise<InlineMailComment[]> {
  const { messageId, senderName } = mail;
  const discussedPatch = findDiscussedVersion(series, mail)?.patch;
  const filesByVersion = await Promise.all(
    getCandidateVersions(series, mail).map(async (version) =>
      (await loadParsedPatches(version)).flatMap(({ files }, index) =>
        files.map(({ path, lines }) => ({ path, lines, version: version.number, patch: index + 1 })),
      ),
    ),
  );
  const { text } = await loadMailContent(mail);
  const review = findReviewMatchingMail({ ...mail, sender: mail.senderAddress, text }, reviews);
  // The diff in a version's own mail is not a quote. Any other mail may paste a hunk with its file header.
  const bodyText = findVersionByMailId(series, mail.id)
    ? stripDiffsAndSignature(text)
    : (text.split(/^-- $/m, 1)[0] ?? "");
  return extractInlineComments(bodyText, filesByVersion.flat(), (matches, path) =>
    selectBestQuoteMatch(matches, discussedPatch, path),
  )
    .map(({ file: { lines, ...file }, code, text }, index) => ({
      ...{ messageId, number: index + 1, senderName, date: mail.date?.toISOString() ?? null },
      ...{ ...file, code, text: review ? extractTextNotInReview(review, text) : text },
    }))
    .filter(({ text }) => text);
}

export async function loadMailComments(
  series: StoredSeries,
  mail: StoredMail,
  reviews: readonly SentReview[],
): Promise<InlineMailComment[]> {
  if (!mail.mayQuoteCode) return [];
  const versions = getCandidateVersions(series, mail).map(({ number, targetKey }) => [number, targetKey]);
  const cacheKey = hashJson(
    mail.id,
    mail.rawHash,
    versions,
    findDiscussedVersion(series, mail)?.patch,
    reviews.map(({ id }) => id),
  );
  return mailCommentCache(cacheKey, () => loadMailCommentsUncached(series, mail, reviews));
}

/** Loads the thread's inline comments on `version`. */
export async function loadMailedCommentsForVersion(
  series: StoredSeries,
  version: StoredVersion,
): Promise<InlineMailComment[]> {
  const mails = series.mails.filter(
    (mail) => mail.mayQuoteCode && getCandidateVersions(series, mail).includes(version),
  );
  const reviews = mails.length > 0 ? await loadSentReviews(series.id) : [];
  const comments: InlineMailComment[] = [];
  for (const mail of mails) comments.push(...(await loadMailComments(series, mail, reviews)));
  return comments.filter((comment) => comment.version === version.number);
}
