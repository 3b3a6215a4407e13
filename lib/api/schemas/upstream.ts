import { z } from "zod";

export const CommitView = z.object({
  sha: z.string(),
  subject: z.string(),
  date: z.string(),
  branches: z.array(z.string()).describe("The release branches that contain the commit."),
});
export type CommitView = z.output<typeof CommitView>;

export const CommitStatusView = z.object({
  state: z.enum(["committed", "partly", "reverted"]),
  patches: z
    .array(z.number())
    .describe("The numbers, starting at 1, of the newest version's patches that are upstream."),
  revertedPatches: z.array(z.number()).describe("The numbers of the patches that were committed and then reverted."),
  revertedAt: z.string().nullable().describe("The date of the last revert."),
  branches: z
    .array(z.string())
    .describe("The branches that contain those patches. After a revert, the branches that still do."),
  commits: z.array(CommitView.extend({ revertedBy: z.array(CommitView) })),
});
export type CommitStatusView = z.output<typeof CommitStatusView>;

export const UpstreamStatus = z.object({
  committed: CommitStatusView.nullable(),
  relatedCommits: z.array(CommitView).describe("Other commits that cite the thread, such as later fixes."),
  commitfest: z.array(
    z.object({
      number: z.number(),
      commitfest: z.string(),
      status: z.string(),
      url: z.string(),
      isDormant: z
        .boolean()
        .describe("True if no current Commitfest lists the entry, so that an open status is out of date."),
    }),
  ),
});
export type UpstreamStatus = z.output<typeof UpstreamStatus>;
