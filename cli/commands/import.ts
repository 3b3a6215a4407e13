import { existsSync } from "node:fs";
import { pipeline, Transform } from "node:stream";
import type { Command } from "commander";
import type { ImportResultView } from "@/lib/api/schemas/series";
import { describeImportResult, mergeImportResults } from "@/lib/presentation/import-results";
import { AppError, type AppErrorCode, isAppError } from "@/lib/util/app-error";
import { formatCount, formatFileSize } from "@/lib/util/text";
import { requestApi } from "../connection";
import { createTarStream, listMailFiles, type MailFile, openMailFile } from "../mail-files";
import { formatTable, printResult, printWarning, showProgress } from "../output/terminal";

const MAX_LISTED_ITEMS = 20;
const PROGRESS_INTERVAL_MS = 1000;
const PER_SOURCE_ERROR_CODES: AppErrorCode[] = ["bad-input", "too-large", "not-found", "unreachable"];

interface ImportOptions {
  project: string;
  watch: boolean;
}

function isUrlOrMessageId(source: string): boolean {
  return !existsSync(source) && /^https?:\/\/|^<?[^\s/.~][^\s]*@[^\s/]+$/i.test(source);
}

async function uploadMailFiles(
  { project, watch }: ImportOptions,
  files: readonly MailFile[],
  asTar: boolean,
): Promise<ImportResultView> {
  const totalBytes = files.reduce((sum, { size }) => sum + (size ?? 0), 0);
  let sentBytes = 0;
  const byteCounter = new Transform({
    transform(chunk: Buffer, _, callback) {
      sentBytes += chunk.length;
      callback(null, chunk);
    },
  });
  const content = pipeline(
    asTar ? await createTarStream(files) : openMailFile(files[0] as MailFile),
    byteCounter,
    () => {},
  );
  const reportProgress = (): void =>
    showProgress(
      `Importing: ${totalBytes ? `${formatFileSize(Math.min(sentBytes, totalBytes))} of ${formatFileSize(totalBytes)}` : formatFileSize(sentBytes)}`,
    );
  const timer = setInterval(reportProgress, PROGRESS_INTERVAL_MS);
  try {
    return await requestApi("POST /projects/{project}/mail", { project, query: { watch }, upload: content });
  } finally {
    clearInterval(timer);
    content.destroy();
  }
}

function formatImportResult(result: ImportResultView): string {
  const rows = result.series.map(({ title, url, versions }) => [url, formatCount(versions, "version"), title]);
  return [describeImportResult(result), rows.length <= MAX_LISTED_ITEMS && formatTable(rows)]
    .filter(Boolean)
    .join("\n");
}

function printImportWarnings(warnings: readonly string[]): void {
  for (const warning of warnings.slice(0, MAX_LISTED_ITEMS)) printWarning(`Warning: ${warning}`);
  if (warnings.length > MAX_LISTED_ITEMS)
    printWarning(`${formatCount(warnings.length - MAX_LISTED_ITEMS, "more warning")}: pass --json to list all.`);
}

/** A source that fails does not stop the others, but sets the exit status. */
async function importSources(project: string, sources: string[], { watch = false }): Promise<void> {
  const results: ImportResultView[] = [];
  const failures: AppError[] = [];
  const tryImport = async (source: string, importSource: () => Promise<unknown>): Promise<void> => {
    await importSource().catch((error) => {
      if (!isAppError(error) || !PER_SOURCE_ERROR_CODES.includes(error.code)) throw error;
      const includesSourceName = source !== "-" && error.message.includes(source);
      failures.push(includesSourceName ? error : new AppError(error.code, `${source}: ${error.message}`));
    });
  };
  const uploadFiles = (source: string, files: MailFile[], asTar: boolean): Promise<void> =>
    tryImport(source, async () => results.push(await uploadMailFiles({ project, watch }, files, asTar)));

  const batchedFiles: MailFile[] = [];
  for (const source of sources) {
    await tryImport(source, async () => {
      const body = { link: source, watch };
      if (isUrlOrMessageId(source))
        return results.push(await requestApi("POST /projects/{project}/links", { project, body }));
      const files = source === "-" ? [{ path: "-", size: null }] : await listMailFiles(source);
      if (files.length === 0)
        throw new AppError("bad-input", `${source} contains no files. Pass a directory of mails or patches.`);
      const isSeparateUpload = files[0]?.path === source && (sources.length === 1 || files[0].size === null);
      if (isSeparateUpload) await uploadFiles(source, files, false);
      else for (const file of files) batchedFiles.push(file);
    });
  }
  if (batchedFiles.length > 0)
    await uploadFiles(
      sources.length === 1 ? String(sources) : formatCount(batchedFiles.length, "file"),
      batchedFiles,
      true,
    );

  const mergedResult = mergeImportResults(results);
  const skipWarnings: string[] = [];
  for (const { file, message } of mergedResult.refused) {
    if (sources.includes(file) || mergedResult.mails === 0)
      failures.push(new AppError("bad-input", `${file}: ${message}`));
    else skipWarnings.push(`${file} was skipped. ${message}`);
  }
  printImportWarnings([...skipWarnings, ...mergedResult.warnings]);
  if (mergedResult.mails > 0) printResult(mergedResult, formatImportResult);
  const lastFailure = failures.pop();
  for (const { message } of failures.slice(-MAX_LISTED_ITEMS)) printWarning(message);
  if (lastFailure) throw lastFailure;
}

export function addImportCommand(program: Command): void {
  program
    .command("import <project>")
    .argument(
      "<source...>",
      "an mbox or .eml file, gzipped or not; a Maildir, or a directory of mails or patches; - for standard input; a link or a Message-ID",
    )
    .description("store mail, and find the versions in it")
    .option("--watch", "build, test and measure those versions")
    .action(importSources);
}
