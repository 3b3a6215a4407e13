import { getChangesHref, getSeriesHref } from "@/lib/api/page-urls";
import type { MailView, SeriesView } from "@/lib/api/schemas/series";
import { formatVersionName } from "@/lib/presentation/summaries";

interface PatchLink {
  label: string;
  href: string;
}

/** Returns links to the version (or single patch of one) and the side patches that `mail` contains. */
export function getMailPatchLinks(mail: MailView, { id, versions }: SeriesView): PatchLink[] {
  const version = versions[(mail.version ?? 0) - 1];
  const sidePatchLinks = mail.sidePatches.map((patch) => ({
    label: "side patch",
    href: getSeriesHref(id, `patches/${patch.id}`),
  }));
  if (!version) return sidePatchLinks;
  const [label, href] = [formatVersionName(version), getChangesHref(id, version.number)];
  const patchLink = mail.patch && {
    label: `${label} ${mail.patch}/${version.patches.length}`,
    href: getChangesHref(id, version.number, { patch: mail.patch }),
  };
  return [patchLink || { label, href }, ...sidePatchLinks];
}
