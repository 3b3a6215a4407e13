import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

/** Decodes as Latin-1, so that each character is one byte. */
export function readMbox(file: string): string {
  const bytes = readFileSync(file);
  return (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString("latin1");
}

/** Creates a mail that starts a thread, with one patch that inserts `line` before the first line of `path`. */
export function createPatchMail(name: string, path: string, firstLine: string, line: string): string {
  const headers = [
    `From: Author <${name}@example.org>`,
    `Subject: [PATCH] ${name}`,
    `Message-ID: <${name}@example.org>`,
  ];
  const diff = [`--- a/${path}`, `+++ b/${path}`, "@@ -1 +1,2 @@", `+${line}`, ` ${firstLine}`];
  return ["From bench Thu Jan  1 00:00:00 1970", ...headers, "", ...diff, "", ""].join("\n");
}
