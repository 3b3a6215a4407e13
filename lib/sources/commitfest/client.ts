import { z } from "zod";
import { normalizeMessageId, sanitizeLine } from "../../mail/mime/headers";
import { AppError } from "../../util/app-error";
import { fetchJsonFromProjectHost, type ProjectHosts } from "../http-client";

const SanitizedLineSchema = z.string().transform((text) => sanitizeLine(text, 200));
const MessageIdSchema = z.string().transform(normalizeMessageId);
const CommitfestSchema = z.object({ id: z.int32(), name: SanitizedLineSchema }).nullish();
const CurrentCommitfestsSchema = z.object({
  commitfests: z.object({
    previous: CommitfestSchema,
    draft: CommitfestSchema,
    in_progress: CommitfestSchema,
    open: CommitfestSchema,
  }),
});
const CommitfestEntriesSchema = z.object({
  patches: z.array(
    z.object({ id: z.int32(), status: SanitizedLineSchema, last_email_time: SanitizedLineSchema.nullable() }),
  ),
});
const CommitfestThreadSchema = z.object({ messageid: MessageIdSchema, latest_message_id: MessageIdSchema.nullish() });

export type RemoteCommitfestEntry = z.output<typeof CommitfestEntriesSchema>["patches"][number] & {
  commitfest: string;
  commitfestId: number;
  isCurrent: boolean;
};

/** A moved entry is listed again in its new Commitfest. */
export const isMovedEntry = ({ status }: Pick<RemoteCommitfestEntry, "status">): boolean => /^moved/i.test(status);

export async function fetchEntryThreads(
  hosts: ProjectHosts,
  origin: string,
  entryNumber: number,
): Promise<z.output<typeof CommitfestThreadSchema>[]> {
  const response = await fetchJsonFromProjectHost(
    hosts,
    `${origin}/api/v1/patches/${entryNumber}/threads`,
    z.object({ threads: z.array(CommitfestThreadSchema) }),
  );
  if (!response) throw new AppError("not-found", `${origin} has no entry ${entryNumber}.`);
  return response.threads;
}

export async function fetchCommitfestEntries(
  hosts: ProjectHosts,
  origin: string,
  commitfestId: number,
): Promise<z.output<typeof CommitfestEntriesSchema>["patches"]> {
  const url = `${origin}/api/v1/commitfests/${commitfestId}/patches`;
  const response = await fetchJsonFromProjectHost(hosts, url, CommitfestEntriesSchema);
  return response?.patches ?? [];
}

/** Fetches the entries of the previous and current Commitfests. A moved entry is returned once, from its latest one. */
export async function fetchRecentCommitfestEntries(
  hosts: ProjectHosts,
  origin: string,
): Promise<RemoteCommitfestEntry[]> {
  const response = await fetchJsonFromProjectHost(
    hosts,
    `${origin}/api/v1/commitfests/needs_ci`,
    CurrentCommitfestsSchema,
  );
  if (!response)
    throw new AppError("unreachable", `${origin} is not a Commitfest application. Check the project's Commitfest URL.`);
  const entries = new Map<number, RemoteCommitfestEntry>();
  for (const [stage, commitfest] of Object.entries(response.commitfests)) {
    if (!commitfest) continue;
    const isCurrent = stage !== "previous";
    for (const entry of await fetchCommitfestEntries(hosts, origin, commitfest.id)) {
      if (entries.has(entry.id) && isMovedEntry(entry)) continue;
      entries.set(entry.id, { ...entry, commitfest: commitfest.name, commitfestId: commitfest.id, isCurrent });
    }
  }
  return [...entries.values()];
}
