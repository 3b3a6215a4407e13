import type { StudySpec } from "../../apply/studies";
import type { Transaction } from "../../db/client";

/** Matches the corrections that apply to a version rather than to a single mail. */
export const VERSION_CORRECTION_FILTERS = ["order", "base"].map((kind) => ({
  change: { path: ["kind"], equals: kind },
}));

/** Rows that belong to a version reference one of its mails. Moves those references from `fromMailId` to `toMailId`. */
export async function moveVersionReferences(tx: Transaction, fromMailId: number, toMailId: number): Promise<void> {
  const [where, data] = [{ mailId: fromMailId }, { mailId: toMailId }];
  await tx.concern.updateMany({ where, data });
  await tx.concernEvent.updateMany({ where, data });
  await tx.review.updateMany({ where, data });
  await tx.trial.updateMany({ where, data });
  await tx.study.updateMany({ where, data });
  await tx.seriesAnnotation.updateMany({ where, data });
  await tx.claim.updateMany({ where: { versionMailId: fromMailId }, data: { versionMailId: toMailId } });
  await tx.correction.updateMany({ where: { ...where, OR: VERSION_CORRECTION_FILTERS }, data });
  const comparisonStudies = await tx.study.findMany({
    where: { question: { path: ["againstMailId"], equals: fromMailId } },
  });
  for (const { id, question } of comparisonStudies)
    await tx.study.update({
      where: { id },
      data: { question: { ...(question as StudySpec), againstMailId: toMailId } },
    });
}
