import type { Transaction } from "../../db/client";
import { formatPatchCorrectionSummary } from "../../review/corrections";
import type { CorrectionChange } from "../../series/derive/types";

/**
 * Removes `patchIds` from the corrections that reference them, and from their summaries. The corrections still apply to
 * their other patches.
 */
export async function removePatchesFromCorrections(
  tx: Transaction,
  projectId: number,
  patchIds: readonly number[],
): Promise<void> {
  for (const { id, ...correction } of await tx.correction.findMany({ where: { mail: { projectId } } })) {
    const change = correction.change as CorrectionChange;
    if (!("patchIds" in change) || !change.patchIds.some((patchId) => patchIds.includes(patchId))) continue;
    const remainingIds = change.patchIds.filter((patchId) => !patchIds.includes(patchId));
    const rows = await tx.patch.findMany({
      where: { id: { in: remainingIds } },
      select: { id: true, mailId: true, filename: true, subject: true },
    });
    const patches = remainingIds.flatMap((patchId) => rows.filter((row) => row.id === patchId));
    if (!patches[0]) {
      await tx.correction.delete({ where: { id } });
      continue;
    }
    const data = {
      change: { ...change, patchIds: remainingIds },
      summary: formatPatchCorrectionSummary(change, patches),
      // An "order" correction references its version's mail, and a "role" correction the mail of its first patch.
      mailId: change.kind === "role" ? patches[0].mailId : correction.mailId,
    };
    await tx.correction.update({ where: { id }, data });
  }
}
