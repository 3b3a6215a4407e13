import type { ReactNode } from "react";
import { DiffViewer } from "@/components/diff/diff-viewer";
import { Link } from "@/components/ui/link";
import { PreformattedText } from "@/components/ui/preformatted-text";
import { getMailHref, getSeriesHref } from "@/lib/api/page-urls";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { loadMailedPatchView } from "@/lib/changes/changes-view";
import { formatPatchName } from "@/lib/presentation/summaries";
import { getPatchById } from "@/lib/series/queries/series-accessors";
import {
  getSearchParam,
  loadPageSeries,
  loadPageStoredSeries,
  type PageProps,
  withPageErrorHandling,
} from "../../../../page-data";

export default async function MailedPatchPage(props: PageProps<"series" | "patch">): Promise<ReactNode> {
  const { series: segment, patch: patchId } = await props.params;
  const { id, sidePatches } = await loadPageSeries(segment);
  const patch = await withPageErrorHandling(async () =>
    getPatchById(await loadPageStoredSeries(id), parsePathInteger(patchId)),
  );
  const { message, files } = await loadMailedPatchView(patch, await getSearchParam(props, "file"));
  const sidePatch = sidePatches.find((sidePatch) => sidePatch.id === patch.id);
  return (
    <>
      <div className="space-y-1">
        <h2>{formatPatchName(patch)}</h2>
        <p className="text-muted">
          As sent in <Link href={getMailHref(id, patch.mail.messageId)}>a mail by {patch.mail.senderName}</Link>.
          {sidePatch && ` A side patch, not a version: ${sidePatch.reason}.`}
        </p>
      </div>
      {message && <PreformattedText text={message} />}
      <DiffViewer files={files} href={getSeriesHref(id, `patches/${patch.id}?`)} />
    </>
  );
}
