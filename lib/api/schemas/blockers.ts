import { z } from "zod";

export const Blocker = z.object({
  key: z.string().describe("Identifies the blocker across versions."),
  kind: z
    .enum(["concern", "incomplete", "fault", "rebase", "regression", "untested", "error", "pending"])
    .describe("The author must fix `incomplete`, `fault`, `rebase` and `regression`."),
  text: z.string(),
  page: z.string().describe("The page with the details, relative to the series page."),
  isProvisional: z.boolean().describe("Whether pending results may change `key`."),
  canBeAccepted: z.boolean(),
  acceptedBy: z.string().nullable().describe("The reviewer who accepted it. An accepted blocker no longer blocks."),
});
export type Blocker = z.output<typeof Blocker>;

export const NewAcceptanceSchema = z.strictObject({ blocker: z.string().max(1000).describe("The key of a blocker.") });

const AUTHOR_BLOCKER_KINDS: Blocker["kind"][] = ["incomplete", "fault", "rebase", "regression"];

export function isAuthorBlocker({ kind }: Blocker): boolean {
  return AUTHOR_BLOCKER_KINDS.includes(kind);
}

export function getOpenBlockers({ blockers }: { blockers: readonly Blocker[] }): Blocker[] {
  return blockers.filter(({ acceptedBy }) => acceptedBy === null);
}
