import type { ReactNode } from "react";
import {
  CorrectionHistoryPanel,
  MergeSplitPanel,
  SidePatchCorrectionPanels,
  VersionCorrectionPanel,
} from "@/components/corrections/correction-panels";
import { Link } from "@/components/ui/link";
import { canReview, isAuthenticatedUser } from "@/lib/accounts/roles";
import { getPageHref, getSeriesHref } from "@/lib/api/page-urls";
import { loadCorrections } from "@/lib/review/corrections";
import { formatIsoMinute } from "@/lib/util/text";
import { loadCurrentCaller, loadPageSeries, loadPageStoredSeries, type PageProps } from "../../../page-data";

export default async function CorrectionsPage({ params }: PageProps<"series">): Promise<ReactNode> {
  const series = await loadPageSeries((await params).series);
  const { id } = series;
  const caller = await loadCurrentCaller();
  const mayReview = canReview(caller);
  const historyPanel = (
    <CorrectionHistoryPanel series={id} corrections={await loadCorrections(id)} mayUndo={mayReview} />
  );
  if (!mayReview) {
    return (
      <div className="max-w-2xl space-y-4">
        {isAuthenticatedUser(caller) ? (
          <p>Making a correction requires the reviewer role. Ask an admin to change your role.</p>
        ) : (
          <p>
            <Link href={`${getPageHref("/sign-in")}?next=${getSeriesHref(id, "correct")}`}>Sign in</Link> to correct how
            this thread's patches were classified.
          </p>
        )}
        {historyPanel}
      </div>
    );
  }
  const laterMails = (await loadPageStoredSeries(id)).mails
    .slice(1)
    .map(({ messageId, date, senderName, subject }) => ({
      messageId,
      name: [date && formatIsoMinute(date.toISOString()), senderName, subject].filter(Boolean).join(" · "),
    }));
  return (
    <div className="grid items-start gap-5 lg:grid-cols-[3fr_2fr]">
      <div className="min-w-0 space-y-4">
        {series.versions.map((version) => (
          <VersionCorrectionPanel key={version.number} series={id} version={version} />
        ))}
        <SidePatchCorrectionPanels series={series} />
      </div>
      <div className="min-w-0 space-y-4">
        <MergeSplitPanel series={id} mails={laterMails} />
        {historyPanel}
      </div>
    </div>
  );
}
