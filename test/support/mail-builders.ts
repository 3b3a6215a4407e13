// Builders for the mails that tests send.

export function createFileDiff(path, added, { removed = [], context = [], at: startLine = 1 } = {}) {
  const lines = [
    ...context.map((line) => ` ${line}`),
    ...removed.map((line) => `-${line}`),
    ...added.map((line) => `+${line}`),
  ];
  const header = `@@ -${startLine},${context.length + removed.length} +${startLine},${context.length + added.length} @@`;
  return `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n${header}\n${lines.join("\n")}\n`;
}

/** Creates a one-file diff whose added lines derive from `topic`, so that diffs of different topics share none. */
export function createTopicDiff(topic, revision = 0) {
  const lines = [1, 2, 3].map((line) => `int ${topic}_line_${line};`);
  return createFileDiff(`src/${topic}.c`, [...lines, `int ${topic}_revision_${revision};`], {
    context: ["#include <base.h>"],
  });
}

/** Wraps `body` in the output format of `git format-patch`. */
export function formatPatch(subject, body, tag = "PATCH") {
  const headers = ["From: Author <author@example.org>", "Date: Mon, 2 Feb 2026 09:00:00 +0000"];
  const fromLine = `From ${"a".repeat(40)} Mon Sep 17 00:00:00 2001`;
  return [fromLine, ...headers, `Subject: [${tag}] ${subject}`, "", "Why it changes.", "---", body].join("\n");
}

/** Creates an attachment with the file name that `git format-patch -vN` would use. */
export function createPatchAttachment(label, number, topic, revision = 0) {
  const name = `${label ? `${label}-` : ""}${String(number).padStart(4, "0")}-${topic}.patch`;
  return { name, content: formatPatch(`Change ${topic}`, createTopicDiff(topic, revision)) };
}

export function createAttachmentPart({ name, content, type = "text/x-patch", encoding = "base64", disposition }) {
  const body =
    encoding === "base64" ? Buffer.from(content).toString("base64").replace(/.{76}/g, "$&\n") : content.toString();
  const headers = [
    `Content-Type: ${type}`,
    `Content-Transfer-Encoding: ${encoding}`,
    `Content-Disposition: ${disposition ?? `attachment; filename="${name}"`}`,
  ];
  return `${headers.join("\n")}\n\n${body}`;
}

export function createMultipartBody(subtype, parts, boundary = subtype) {
  const body = parts.map((part) => `--${boundary}\n${part}\n`).join("");
  return `Content-Type: multipart/${subtype}; boundary="${boundary}"\n\n${body}--${boundary}--\n`;
}

/** `id` and `replyTo` are the part of a Message-ID before the @. A header whose value is null is omitted. */
export function createMail({
  id,
  replyTo,
  from = "author",
  subject,
  minute = 0,
  body = "Text.",
  files = [],
  ...overrides
}) {
  const headers = {
    From: `${from[0].toUpperCase()}${from.slice(1)} <${from}@example.org>`,
    To: "devel@example.org",
    Subject: subject ?? (replyTo ? "Re: A proposal" : "A proposal"),
    Date: new Date(Date.UTC(2026, 1, 2, 9, minute)).toUTCString(),
    "Message-ID": id ? `<${id}@example.org>` : null,
    "In-Reply-To": replyTo ? `<${replyTo}@example.org>` : null,
    ...overrides.headers,
  };
  const text = `Content-Type: text/plain; charset=utf-8\n\n${body}\n`;
  const content =
    overrides.content ??
    (files.length > 0 ? createMultipartBody("mixed", [text, ...files.map(createAttachmentPart)]) : text);
  const lines = Object.entries(headers).flatMap(([name, value]) => (value === null ? [] : [`${name}: ${value}\n`]));
  return `${lines.join("")}${content}`;
}

/** Creates an mboxrd file. With `escapes: false`, "From " lines stay unescaped, as on postgresql.org. */
export function createMbox(mails, { escapes = true } = {}) {
  const escapeFromLines = (text) => (escapes ? text.replace(/^>*From /gm, ">$&") : text);
  return mails.map((text) => `From devel@example.org Thu Jan  1 00:00:00 1970\n${escapeFromLines(text)}\n`).join("");
}
