// Whether one commit reverts another. Messages also mention commits that they keep, or revert only in part.

import { normalizeTitle } from "../mail/subject";
import { type ChangeSignature, countChangedLines, getContainedFraction, getInverseChange } from "./change-signature";

export interface RevertCandidate extends ChangeSignature {
  sha: string;
  subject: string;
  date: Date;
  /** Empty unless it mentions a revert. */
  message: string;
}

/** An extended regular expression that means the same to git and JavaScript. */
export const REVERT_PATTERN = "revert|back(s|ed|ing)? out|undo";

const REVERT_SUBJECT_PATTERN = /^(?:[\w./ -]+: +)?(?:revert|reapply|back out|undo)\b/i;
const PARTIAL_REVERT_SUBJECT_PATTERN = /^[^"]*\brevert (?:a )?(?:parts?|portions?|some) of\b/i;
const SHA_PREFIX_LENGTH = 7;
const MAX_KEY_COUNT = 200;

const listShas = (text: string): string[] => text.match(/\b[0-9a-f]{7,40}\b/g) ?? [];

function getQuotedSubjectKey(subject: string): string | null {
  const quotedSubject = /^(?:[\w./ -]+: +)?revert:? +["'“](.+)["'”]/i.exec(subject)?.[1];
  return quotedSubject ? `subject:${normalizeTitle(quotedSubject)}` : null;
}

/** The keys under which the reverts of a commit are stored. A back branch's revert often names only the subject. */
export function getCommitLookupKeys({ sha, subject }: Pick<RevertCandidate, "sha" | "subject">): [string, string] {
  return [sha.slice(0, SHA_PREFIX_LENGTH), `subject:${normalizeTitle(subject)}`];
}

/** The lookup keys of the commits that a commit with this message may revert. */
export function getRevertKeys(subject: string, message: string): string[] {
  if (!new RegExp(REVERT_PATTERN, "i").test(message)) return [];
  const keys = [getQuotedSubjectKey(subject) ?? [], ...listShas(message).map((sha) => sha.slice(0, SHA_PREFIX_LENGTH))];
  return [...new Set(keys.flat())].slice(0, MAX_KEY_COUNT);
}

/**
 * Extracts the commit IDs after "This reverts commit", and those at the start of list items, classified by the list's
 * heading.
 */
function parseDeclaredCommits(message: string): { reverted: string; kept: string } {
  const lists = [...message.matchAll(/^(.*):\n+((?:.+\n?)+)/gm)];
  const selectItems = (headingPattern: RegExp): string[] =>
    lists.flatMap(
      ([, heading = "", items = ""]) =>
        (headingPattern.test(heading) && items.match(/^[-* \t]*[0-9a-f]{7,40}/gm)) || [],
    );
  const sentences = message.match(/^This (?:commit )?reverts (?:commit\s+)?[0-9a-f]{7,40}/gim) ?? [];
  return {
    reverted: [...sentences, ...selectItems(/^(?!.*\b(not|part\w*)\b).*revert/i)].join(" "),
    kept: selectItems(/\b(kept|preserved|retained|not reverted)\b/i).join(" "),
  };
}

/** `citesThread` says that `revert` cites the thread of the patch that `commit` contains. */
export function isRevertOf(revert: RevertCandidate, commit: RevertCandidate, citesThread = false): boolean {
  if (revert.sha === commit.sha || revert.date < commit.date) return false;
  const mentionsCommit = (text: string): boolean => listShas(text).some((sha) => commit.sha.startsWith(sha));
  const hasRevertSubject = REVERT_SUBJECT_PATTERN.test(revert.subject);
  const declaredCommits = parseDeclaredCommits(revert.message);
  if (
    hasRevertSubject &&
    !PARTIAL_REVERT_SUBJECT_PATTERN.test(revert.subject) &&
    mentionsCommit(declaredCommits.reverted)
  )
    return true;
  if (mentionsCommit(declaredCommits.kept)) return false;

  const quotesSubject = getQuotedSubjectKey(revert.subject) === getCommitLookupKeys(commit)[1];
  if (!quotesSubject && !mentionsCommit(revert.message) && !(citesThread && hasRevertSubject)) return false;
  if (countChangedLines(commit) === 0) return quotesSubject;
  const undoneFraction = getContainedFraction(commit, getInverseChange(revert));
  if (hasRevertSubject) return undoneFraction > 0.5;
  // A fix also replaces the lines of the commit that it mentions, but does not restore the old ones.
  return undoneFraction > 0.8 && getContainedFraction(revert, getInverseChange(commit)) > 0.8;
}
