import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  createInlinePatchMail,
  createParsedMail,
  createTarArchive,
  createZipArchive,
  parseMails,
} from "../../test/support/in-memory-import";
import {
  createAttachmentPart,
  createFileDiff,
  createMail,
  createMbox,
  createMultipartBody,
  createPatchAttachment,
  createTopicDiff,
  formatPatch,
} from "../../test/support/mail-builders";
import { LIMITS, MIB } from "../config/limits";
import { parseMail } from "./parse-mail";

/** A one-line diff of src/lexer.c. Node cannot write bzip2. */
const BZIP2_PATCH = Buffer.from(
  "QlpoOTFBWSZTWRC3tv8AAAjdgAAQQAugAEAAPgWYwCAAQJUyQ8miDyQphNNAaYkZqLwqO9mdLiKkjGu+mwO6GjB7slSpIzRs4Ft+LuSKcKEgIW9t/g==",
  "base64",
);
const [lexerPatch, cachePatch] = [createPatchAttachment("v1", 1, "lexer"), createPatchAttachment("v1", 2, "cache")];
const readmeFile = { name: "README", content: "--- Timings ---\n+++ 12 ms\n" };
const createTextPart = (body, type = "plain") => `Content-Type: text/${type}\n\n${body}`;
const moveToSubdirectory = (file) => ({ ...file, name: `patches/${file.name}` });
const compressFile = ({ name, content }) => ({ name: `${name}.gz`, content: gzipSync(content) });
const getPatchFileNames = ({ patches }) => patches.map(({ filename }) => filename);
const getChangedFiles = ({ patches }) => patches.flatMap(({ files }) => files);

describe("attachments", () => {
  const [lexerPart, cachePart] = [lexerPatch, cachePatch].map(createAttachmentPart);
  const htmlPart = createTextPart("<p>Text.</p>", "html");
  const createArchiveFields = (content) => ({
    files: [{ name: "archive", type: "application/octet-stream", content }],
  });

  test.each([
    [
      "in an alternative",
      {
        content: createMultipartBody("alternative", [
          createTextPart("Text."),
          createMultipartBody("mixed", [htmlPart, lexerPart, htmlPart, cachePart]),
        ]),
      },
    ],
    [
      "beside an alternative",
      {
        content: createMultipartBody("mixed", [
          lexerPart,
          createMultipartBody("alternative", [createTextPart("Text."), htmlPart]),
          cachePart,
        ]),
      },
    ],
    [
      "under a signature",
      {
        content: createMultipartBody("signed", [
          createMultipartBody("mixed", [lexerPart, cachePart]),
          createTextPart("Seal", "x-pgp"),
        ]),
      },
    ],
    [
      "of any type",
      {
        files: [{ ...lexerPatch, type: "application/octet-stream" }, readmeFile, { ...cachePatch, type: "text/html" }],
      },
    ],
    [
      "unencoded",
      { files: [lexerPatch, cachePatch].map((file) => ({ ...file, type: "text/plain", encoding: "8bit" })) },
    ],
    ["in a tar", createArchiveFields(createTarArchive([readmeFile, lexerPatch, cachePatch].map(moveToSubdirectory)))],
    [
      "in a gzipped tar",
      createArchiveFields(gzipSync(createTarArchive([lexerPatch, readmeFile, cachePatch].map(moveToSubdirectory)))),
    ],
    [
      "in a zip",
      createArchiveFields(
        createZipArchive([{ name: "", content: "" }, lexerPatch, cachePatch, readmeFile].map(moveToSubdirectory)),
      ),
    ],
    [
      "beside a tar of results",
      {
        files: [lexerPatch, compressFile({ name: "timings.tar", content: createTarArchive([readmeFile]) }), cachePatch],
      },
    ],
    ["beside a diff in the body", { files: [lexerPatch, cachePatch], body: createTopicDiff("docs") }],
    [
      "in a forwarded mail",
      { content: `Content-Type: message/rfc822\n\n${createMail({ files: [lexerPatch, cachePatch] })}` },
    ],
  ])("finds patches %s, with either line ending", async (_, fields) => {
    for (const lineEnding of ["\n", "\r\n"]) {
      const parsedMail = await parseMail({ raw: Buffer.from(createMail(fields).replaceAll("\n", lineEnding)) });
      expect(parsedMail.warnings).toEqual([]);
      expect(parsedMail.patches).toMatchObject([
        { filename: lexerPatch.name, subject: "Change lexer", files: ["src/lexer.c"], added: 4, removed: 0 },
        { filename: cachePatch.name, subject: "Change cache", files: ["src/cache.c"] },
      ]);
    }
  });

  test.each([
    ["gzip", gzipSync(lexerPatch.content)],
    ["bzip2", BZIP2_PATCH],
    ["gzip inside a tar", createTarArchive([compressFile(lexerPatch)])],
    ["gzip inside a zip", createZipArchive([compressFile(lexerPatch)])],
    ["UTF-16", Buffer.from(`\uFEFF${createTopicDiff("lexer").replaceAll("\n", "\r\n")}`, "utf16le")],
    ["UTF-8 with a byte order mark", `\uFEFF${createTopicDiff("lexer")}`],
  ])("reads a patch in %s", async (_, content) => {
    expect(getChangedFiles(await createParsedMail(createArchiveFields(content)))).toEqual(["src/lexer.c"]);
  });

  test.each([
    { disposition: "attachment; filename*=UTF-8''0001-caf%C3%A9.patch" },
    { disposition: "attachment; filename*=iso-8859-1'fr'0001-caf%E9.patch" },
    { disposition: "attachment;\n filename*0*=UTF-8''0001-caf%C3;\n filename*1*=%A9;\n filename*2=\".patch\"" },
    { disposition: 'attachment; filename="=?utf-8?q?0001-caf=C3=A9?=\n =?utf-8?b?LnBhdGNo?="' },
    { disposition: "INLINE; FILENAME=0001-café.patch" },
    { disposition: 'attachment; filename="outgoing/0001-café.patch"' },
    { disposition: 'attachment; filename="C:\\\\outgoing\\\\0001-café.patch"' },
    { disposition: "inline", type: 'text/plain; name="=?iso-8859-1?q?0001-caf=E9.patch?="' },
  ])("reads the file name in %j", async (headers) => {
    expect(getPatchFileNames(await createParsedMail({ files: [{ ...lexerPatch, ...headers }] }))).toEqual([
      "0001-café.patch",
    ]);
  });

  test.each(["", ">"])("one file may contain several commits, each starting with '%sFrom'", async (prefix) => {
    const { patches } = await createParsedMail({
      files: [{ name: "all.patch", content: prefix + lexerPatch.content + prefix + cachePatch.content }],
    });
    expect(patches.map(({ subject }) => subject)).toEqual(["Change lexer", "Change cache"]);
  });

  test("keeps the bytes of a patch that is not in its declared charset", async () => {
    const content = createFileDiff("po/de.po", ['msgstr "Größe"']);
    const file = { name: "de.patch", content, type: "text/x-patch; charset=utf-8", encoding: "8bit" };
    for (const fields of [{ files: [file] }, { body: content.trimEnd() }]) {
      expect((await createParsedMail(fields, "latin1")).patches[0].bytes).toEqual(Buffer.from(content, "latin1"));
    }
  });

  test.each([
    [{ name: "a.patch.gz", content: gzipSync(lexerPatch.content).subarray(0, 40) }, "a.patch.gz was not searched"],
    [{ name: "a.tar.xz", content: "\xFD7zXZ" }, "no diff could be read from the attachment a.tar.xz"],
  ])("warns about unreadable attachment %#, and parses the next one", async (file, warning) => {
    const parsedMail = await createParsedMail({ files: [file, cachePatch] });
    expect([getPatchFileNames(parsedMail), parsedMail.warnings]).toEqual([
      [cachePatch.name],
      [expect.stringContaining(warning)],
    ]);
  });
});

describe("the body", () => {
  const patch = createFileDiff("src/lexer.c", ["int size = 1;"], { context: ["int a;", "", "int b;"] });
  const createEncodedPart = (encoding, body) => `Content-Transfer-Encoding: ${encoding}\n${createTextPart(body)}`;
  const createFlowedPart = (body) => createTextPart(body, "plain; format=flowed");

  test.each([
    [
      "quoted-printable",
      createEncodedPart(
        "Quoted-Printable",
        patch.replaceAll("=", "=3D").replaceAll("lex", "l=\nex").replace("\n \n", "\n=20\n"),
      ),
    ],
    ["base64 of CRLF lines", createEncodedPart("base64", btoa(patch.replaceAll("\n", "\r\n")))],
    ["text that lost its trailing spaces", createTextPart(patch.replace("\n \n", "\n\n"))],
    [
      "flowed text",
      createFlowedPart(patch.replace(/^ /gm, "  ").replace("\n  \n", "\n\n").replace("size ", "size \n")),
    ],
    ["text that only claims to be flowed", createFlowedPart(patch)],
    ["an unknown charset", createTextPart(patch, "plain; charset=none")],
    ["text with a NUL byte", createTextPart(`A \0 byte.\n${patch}`)],
    ["HTML alone", createTextPart(`<p>Text.</p><pre>${patch}</pre>`, "html")],
    [
      "text with an HTML alternative",
      createMultipartBody("alternative", [createTextPart(patch), createTextPart(`<pre>${patch}</pre>`, "html")]),
    ],
    [
      "text above a list's footer",
      createMultipartBody("mixed", [createTextPart(patch.trimEnd()), createTextPart("-- \nThe devel list")]),
    ],
  ])("finds the same change in %s", async (_, content) => {
    const { patchesKey } = await createParsedMail({ body: patch });
    expect(await createParsedMail({ content })).toMatchObject({
      patchesKey,
      patches: [{ filename: null, subject: "A proposal" }],
      warnings: [],
    });
  });

  test.each([
    ["-----Original Message-----\nFrom: Author\nSent: Monday\n\n"],
    ["________________________________\nFrom: Author\nSent: Monday\n\n"],
  ])("a patch after %j is ignored in a reply, and extracted from a forwarded mail", async (header) => {
    const body = `${createTopicDiff("docs")}\n${header}${patch}`;
    expect(getChangedFiles(await createParsedMail({ replyTo: "a", body }))).toEqual(["src/docs.c"]);
    expect(getChangedFiles(await createParsedMail({ subject: "Fwd: A proposal", body }))).toEqual([
      "src/docs.c",
      "src/lexer.c",
    ]);
  });

  test("extracts the sender's own prose and links, and the trailers", async () => {
    const trailers = `base-commit: ${"b".repeat(40)}\nchange-id: 20260202-lexer-1a2b`;
    const body = `> https://example.org/m/a@x\nSee\0 https://example.org/m/b@x\n src/lexer.c | 1 +\n${patch}\n${trailers}`;
    expect(await createParsedMail({ body })).toMatchObject({
      prose: "See\uFFFD https://example.org/m/b@x\n",
      mentions: ["b@x"],
      baseCommit: "b".repeat(40),
      changeId: "20260202-lexer-1a2b",
    });
  });
});

test("a mail without a Message-ID gets one from its content, regardless of its Received headers", async () => {
  const getMessageId = async (topic, headers) =>
    (await createParsedMail({ id: null, body: createTopicDiff(topic), headers })).messageId;
  expect(await getMessageId("lexer", { Received: "by b.example.org; 3 Feb 2026 08:00 +0000" })).toBe(
    await getMessageId("lexer"),
  );
  expect(await getMessageId("cache")).not.toBe(await getMessageId("lexer"));
});

test("a synthetic Message-ID is stable across releases, so that a mail imported again is a duplicate", async () => {
  const raw = Buffer.from(
    "From: Author <author@example.org>\nDate: 2 Feb 2026 09:00 +0000\nSubject: A proposal\n\nText.\n",
  );
  expect((await parseMail({ raw })).messageId).toBe("dbbaf731b67eab28ba7857c849e749f9@patchbench.invalid");
});

test.each([
  createMail({ files: [lexerPatch] }).slice(0, -30),
  createInlinePatchMail("PATCH", "lexer").replace(/\+int lexer_line_3.*/s, ""),
])("warns that mail %# is cut off", async (raw) => {
  expect((await parseMail({ raw: Buffer.from(raw) })).warnings).toEqual(["it seems to be cut off"]);
});

describe("a mail that exceeds a limit is kept, with a warning that names the limit", () => {
  const createExpectedMail = (warning) => ({
    messageId: "first@example.org",
    subject: "A proposal",
    warnings: [expect.stringContaining(warning)],
  });

  test("depth of MIME parts", async () => {
    const createNestedPart = (depth) =>
      depth === 0
        ? createAttachmentPart(lexerPatch)
        : createMultipartBody("mixed", [createNestedPart(depth - 1)], `b${depth}b`);
    expect(await createParsedMail({ content: createNestedPart(LIMITS.mimeDepth) })).toMatchObject({
      patches: [{}],
      warnings: [],
    });
    expect(await createParsedMail({ content: createNestedPart(LIMITS.mimeDepth + 1) })).toMatchObject(
      createExpectedMail("depth of 50"),
    );
  });

  test("size of the headers", async () => {
    expect(await createParsedMail({ headers: { References: "\n x".repeat(40_000) } })).toMatchObject(
      createExpectedMail("header size"),
    );
  });

  const createGzippedZeros = (bytes) => Buffer.concat(Array(bytes / MIB).fill(gzipSync(Buffer.alloc(MIB))));
  const halfLimitFile = { name: "half.gz", content: createGzippedZeros(LIMITS.unpackedBytes / 2 + MIB) };

  test.each([
    ["one gzip", [{ name: "big.gz", content: createGzippedZeros(LIMITS.unpackedBytes + MIB) }]],
    ["two together", [halfLimitFile, halfLimitFile]],
    ["a zip", [{ name: "big.zip", content: createZipArchive([{ ...readmeFile, size: LIMITS.unpackedBytes + 1 }]) }]],
  ])("unpacked size, of %s", async (_, files) => {
    const parsedMail = await createParsedMail({ files: [...files, lexerPatch] });
    expect(parsedMail).toMatchObject({
      ...createExpectedMail("over 128 MiB"),
      patches: [{ filename: lexerPatch.name }],
    });
  });

  test.each([createTarArchive, createZipArchive])("members of an archive, by %o", async (createArchive) => {
    const parseWithMemberCount = (count) =>
      createParsedMail({
        files: [{ name: "many", content: createArchive([...Array(count - 1).fill(readmeFile), lexerPatch]) }],
      });
    expect(await parseWithMemberCount(LIMITS.archiveMembers)).toMatchObject({ patches: [{}], warnings: [] });
    expect(await parseWithMemberCount(LIMITS.archiveMembers + 1)).toMatchObject(createExpectedMail("over 2000 files"));
  });

  test("size of HTML, over all its parts", async () => {
    const createHtmlPart = (word) => createTextPart(`<p>${word}</p><!--${"x".repeat(LIMITS.htmlChars / 2)}-->`, "html");
    const parsedMail = await createParsedMail({
      content: createMultipartBody("mixed", ["One", "Two", "Three"].map(createHtmlPart)),
    });
    expect(parsedMail).toMatchObject({
      ...createExpectedMail("HTML was cut at 2 MiB"),
      prose: expect.stringMatching(/^One\s+Two\s*$/),
    });
  });

  test("tags of HTML", async () => {
    expect(await createParsedMail({ content: createTextPart("<div>".repeat(LIMITS.htmlTags), "html") })).toMatchObject(
      createExpectedMail("50000 tags"),
    );
  });

  test("size of the mail", async () => {
    const [oversizedMail, nextMail] = await parseMails(
      createMbox([
        createMail({ id: "first", body: "x".repeat(LIMITS.mailBytes) }),
        createInlinePatchMail("PATCH", "lexer"),
      ]),
    );
    expect([oversizedMail, nextMail]).toMatchObject([
      createExpectedMail("over 64 MiB"),
      { patches: [{}], warnings: [] },
    ]);
  });
});

test("a table cell with a huge colspan and rowspan allocates no extra cells", async () => {
  const content = createTextPart(
    '<table><tr><td colspan="999999999" rowspan="999999999">12 ms</td></tr></table>',
    "html",
  );
  expect((await createParsedMail({ content })).prose.trim()).toBe("12 ms");
});

test("any corrupted mail keeps its raw bytes, and PostgreSQL can store all its parsed fields", async () => {
  const archives = [
    createTarArchive([lexerPatch]),
    createZipArchive([cachePatch]),
    gzipSync(lexerPatch.content),
    BZIP2_PATCH,
  ].map((content) => ({
    name: "a.patch",
    content,
  }));
  const originals = [
    createInlinePatchMail("PATCH v2 1/2", "lexer", { replyTo: "cover" }),
    createMail({ id: "a", files: [{ ...lexerPatch, encoding: "quoted-printable" }, ...archives] }),
    createMail({
      files: [
        { name: "a.eml", type: "message/rfc822", encoding: "8bit", content: formatPatch("A", createTopicDiff("docs")) },
      ],
    }),
    createMail({
      content: createTextPart(
        `<table><tr><td>a<td><a href="https://example.org/m/a@x">b</a></table><pre>${createTopicDiff("docs")}`,
        "html",
      ),
    }),
  ];
  const insertionArbitrary = fc.oneof(
    fc.constantFrom(..."\0\r\n\xFF\x1B", "\n\n", "\n--mixed\n", "=?utf-16?b?ANg=?=", "&#0;"),
    fc.string(),
  );
  const editArbitrary = fc.tuple(fc.noBias(fc.nat(9999)), fc.nat(20), insertionArbitrary);
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...originals), fc.array(editArbitrary), async (original, edits) => {
      const corruptedMail = edits.reduce((text, [offset, length, inserted]) => {
        const index = offset % text.length;
        return text.slice(0, index) + inserted + text.slice(index + length);
      }, original);
      const { raw, patches, ...mailFields } = await parseMail({ raw: Buffer.from(corruptedMail, "latin1") });
      expect(raw.toString("latin1")).toBe(corruptedMail);
      expect(mailFields.messageId).toMatch(/^\S+$/);
      const texts = [mailFields, ...patches]
        .flatMap(Object.values)
        .flat()
        .filter((value) => typeof value === "string");
      expect(texts.filter((text) => text.includes("\0") || !text.isWellFormed())).toEqual([]);
    }),
  );
});
