import { z } from "zod";
import type { ImportResultView } from "../api/schemas/series";
import type { Project } from "../db/generated/client";
import { parseMessageIdFromUrl } from "../mail/message-links";
import { normalizeMessageId } from "../mail/mime/headers";
import { mergeImportResults } from "../presentation/import-results";
import { AppError } from "../util/app-error";
import { importThread, requireProjectArchive } from "./archive";
import { fetchEntryThreads } from "./commitfest/client";
import { fetchJsonFromProjectHost } from "./http-client";

const HackorumTopicSchema = z.object({ patchsets: z.array(z.object({ external_message_id: z.string() })) });

function requireSiteOrigin(project: Project, site: "commitfest" | "hackorum"): string {
  const siteUrl = project[site];
  if (siteUrl) return new URL(siteUrl).origin;
  const remedy = `Run \`patchbench project set ${project.name} --${site} URL\`, or use a Message-ID.`;
  throw new AppError("bad-input", `That link requires the project's ${site} URL. ${remedy}`);
}

/** Ignores the host of `link`: requests go only to the project's own hosts. */
async function resolveLinkToMessageIds(project: Project, link: string): Promise<string[]> {
  const url = /^https?:/i.test(link) ? URL.parse(link) : null;
  if (!url) return link.includes("@") ? [normalizeMessageId(link)] : [];
  const messageId = parseMessageIdFromUrl(link);
  if (messageId) return [messageId];

  const entryNumber = /^\/(?:patch|\d+)\/(\d{1,9})\/?$/.exec(url.pathname)?.[1];
  if (entryNumber) {
    const threads = await fetchEntryThreads(project, requireSiteOrigin(project, "commitfest"), Number(entryNumber));
    return threads.map(({ messageid }) => messageid);
  }
  const topicId = /^\/topics\/(\d{1,12})\/?$/.exec(url.pathname)?.[1];
  if (!topicId) return [];
  const summary = await fetchJsonFromProjectHost(
    project,
    `${requireSiteOrigin(project, "hackorum")}/topics/${topicId}/summary`,
    HackorumTopicSchema,
  );
  return summary?.patchsets.slice(-1).map((set) => normalizeMessageId(set.external_message_id)) ?? [];
}

/** Imports the threads that a link or a Message-ID refers to, from the project's archive. */
export async function importLink(project: Project, link: string): Promise<ImportResultView> {
  requireProjectArchive(project);
  const importResults: ImportResultView[] = [];
  for (const messageId of await resolveLinkToMessageIds(project, link.trim()))
    importResults.push(await importThread(project, messageId));
  if (importResults.length > 0) return mergeImportResults(importResults);
  const remedy = "Use a Message-ID, or a link to a mail, a Commitfest entry or a Hackorum topic with patches.";
  throw new AppError("bad-input", `No mail found for "${link}". ${remedy}`);
}
