import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import {
  createInlinePatchMail,
  createMailWithPatches,
  createZipArchive,
  deriveAllSeries,
  deriveSeriesOutlines,
  formatSeriesOutline,
  parseMails,
} from "../../../test/support/in-memory-import";
import {
  createFileDiff,
  createMail,
  createMbox,
  createPatchAttachment,
  createTopicDiff,
  formatPatch,
} from "../../../test/support/mail-builders";

const firstVersionMail = createMailWithPatches("v1", "lexer cache");
const replyFields = { id: "next", replyTo: "v1", minute: 60 };
const reviewerReplyFields = { ...replyFields, from: "reviewer" };
const createAttachment = (name, content) => ({ name, content });
const createCoverLetter = (subject, fields) => createMail({ id: "cover", subject, ...fields });
const coverReplyFields = { replyTo: "cover" };
const lexerFollowUpDiff = createFileDiff("src/lexer.c", ["int lexer_mended;"], {
  context: ["int lexer_line_1;", "int lexer_line_2;"],
});
const deriveFirstSeries = async (mails) => deriveAllSeries(await parseMails(mails))[0];

test.each([
  [
    "the number in the name",
    [
      createPatchAttachment("v1", 10, "docs"),
      createPatchAttachment("v1", 1, "lexer"),
      createPatchAttachment("v1", 2, "cache"),
    ],
  ],
  [
    "n/m in the subject",
    [
      ["docs", 3],
      ["lexer", 1],
      ["cache", 2],
    ].map(([topic, index]) => createAttachment(topic, formatPatch(topic, createTopicDiff(topic), `PATCH ${index}/3`))),
  ],
  [
    "the name before the subject",
    ["lexer", "cache", "docs"].map((topic, index) =>
      createAttachment(`0${index + 1}-a`, formatPatch(topic, createTopicDiff(topic), `PATCH ${3 - index}/3`)),
    ),
  ],
  [
    "MIME order, under one name",
    ["lexer", "cache", "docs"].map((topic) => createAttachment("fix.patch", createTopicDiff(topic))),
  ],
  [
    "number, across archives",
    [
      createAttachment(
        "a.zip",
        createZipArchive([createPatchAttachment("v1", 3, "docs"), createPatchAttachment("v1", 1, "lexer")]),
      ),
      createPatchAttachment("v1", 2, "cache"),
    ],
  ],
])("orders patches by %s", async (_, files) => {
  expect(formatSeriesOutline(await deriveFirstSeries([createMail({ files })]))).toMatch(/: lexer cache docs$/);
});

describe("after a first version", () => {
  const combinedDiffFiles = [createAttachment("all.diff", createTopicDiff("lexer", 1) + createTopicDiff("cache", 1))];
  const sameSubjectFiles = ["lexer", "cache"].map((topic) =>
    createAttachment(topic, formatPatch(`Change ${topic}`, createTopicDiff(`new_${topic}`))),
  );

  test.each([
    ["a higher label", createMailWithPatches("v2", "docs", replyFields), "v2: docs", /higher label/],
    ["an uppercase label", createMailWithPatches("V3", "docs", replyFields), "v3: docs", /higher label/],
    [
      "a date label from another sender",
      createMailWithPatches("v20260202", "lexer", reviewerReplyFields),
      "v20260202: lexer",
      /higher label/,
    ],
    [
      "a label with a minor number",
      createMailWithPatches("v1.1", "lexer cache", replyFields),
      "v1.1: lexer cache",
      /higher label/,
    ],
    [
      "a label in the subject",
      createMailWithPatches(null, "docs", { ...replyFields, subject: "Re: [PATCH v2] A proposal" }),
      "v2: docs",
      /higher label/,
    ],
    [
      "the same subjects",
      createMail({ ...reviewerReplyFields, files: sameSubjectFiles }),
      "-: new_lexer new_cache",
      /same subjects/,
    ],
    [
      "the same lines",
      createMail({ ...reviewerReplyFields, files: combinedDiffFiles }),
      "-: lexer+cache",
      /same added lines/,
    ],
    ["the same set again", createMailWithPatches("v1", "lexer cache", replyFields), "v1: lexer cache", /same subjects/],
    ["the author's unlabelled patch", createMailWithPatches(null, "docs", replyFields), "-: docs", /unlabelled/],
    [
      "a fixup",
      createMail({
        ...replyFields,
        files: [createAttachment("v2-0001-a.patch", formatPatch("fixup! Change lexer", createTopicDiff("docs")))],
      }),
      "side: docs",
      /marked/,
    ],
    [
      "a delta",
      createMail({ ...replyFields, files: [createAttachment("v2-delta.patch", createTopicDiff("docs"))] }),
      "side: docs",
      /marked/,
    ],
    [
      "an incremental diff",
      createMail({ ...replyFields, files: [createAttachment("incremental.diff", createTopicDiff("docs"))] }),
      "side: docs",
      /marked/,
    ],
    [
      "a change to its lines",
      createMail({ ...replyFields, files: [createAttachment("v2-mend.patch", lexerFollowUpDiff)] }),
      "side: lexer",
      /only the previous version added/,
    ],
    [
      "a newcomer's other code",
      createMailWithPatches("v2", "docs", reviewerReplyFields),
      "side: docs",
      /shares no subject and no file/,
    ],
    [
      "a newcomer's idea",
      createMail({ ...reviewerReplyFields, body: createFileDiff("src/lexer.c", ["int other_idea;"]) }),
      "side: lexer",
      /does not revise/,
    ],
    [
      "other code under the old label",
      createMailWithPatches("v1", "docs", replyFields),
      "side: docs",
      /label is not new/,
    ],
    ...["v2-lexer.txt", "lexer.patch.TXT", "nocfbot-0001-lexer.patch", "v2-0001-lexer.no-cfbot"].map((name) => [
      name,
      createMail({ ...replyFields, files: [createAttachment(name, createTopicDiff("lexer"))] }),
      "side: lexer",
      /opt out/,
    ]),
    [
      "a version with an opted-out attachment",
      createMail({
        ...replyFields,
        files: [createAttachment("v9.txt", createTopicDiff("docs")), createPatchAttachment("v2", 1, "lexer")],
      }),
      "v2: lexer | side: docs",
      /opt out/,
    ],
    [
      "regression.diffs",
      createMail({ ...replyFields, files: [createAttachment("regression.diffs", createTopicDiff("lexer"))] }),
      "side: lexer",
      /test's output/,
    ],
    [
      "a pasted failure",
      createMail({ ...replyFields, body: createFileDiff("results/join.out", ["(2 rows)"]) }),
      "side: results/join.out",
      /test's output/,
    ],
    [
      "a backport alone",
      createMailWithPatches("v1-REL_17_STABLE", "lexer cache", replyFields),
      "side: lexer cache",
      /only for REL_17_STABLE/,
    ],
    [
      "a duplicate Message-ID",
      createMailWithPatches("v2", "lexer", { id: "v1", minute: 1 }),
      "side: lexer",
      /same Message-ID/,
    ],
  ])("classifies %s, with the reason", async (_, reply, expected, reason) => {
    const series = await deriveFirstSeries([firstVersionMail, reply]);
    expect(formatSeriesOutline(series)).toBe(`v1: lexer cache | ${expected}`);
    expect((series.sidePatches[0] ?? series.versions[1]).reason).toMatch(reason);
  });

  test.each([
    ["a quoted diff", { body: createTopicDiff("lexer").replace(/^/gm, "> ") }],
    ["a pasted hunk", { body: "Why not:\n@@ -1 +1 @@\n-old\n+new" }],
    [
      "an archive of results",
      { files: [createAttachment("results.zip", createZipArchive([createAttachment("timings.csv", "1,2\n")]))] },
    ],
  ])("%s is neither a version nor a side patch", async (_, fields) => {
    expect(await deriveSeriesOutlines([firstVersionMail, createMail({ ...replyFields, ...fields })])).toEqual([
      "v1: lexer cache",
    ]);
  });

  test("a version is compared with the previous version, not with a side patch between them", async () => {
    const mails = [
      firstVersionMail,
      createMailWithPatches(null, "docs", reviewerReplyFields),
      createMailWithPatches(null, "lexer cache", { from: "tester", replyTo: "next", minute: 90 }),
    ];
    expect(await deriveSeriesOutlines(mails)).toEqual(["v1: lexer cache | -: lexer cache | side: docs"]);
  });
});

test("a patch attached to a mail numbered 0/2 is kept", async () => {
  const reply = createMailWithPatches("v2", "docs", { ...replyFields, subject: "[PATCH v2 0/2] Speed" });
  expect(await deriveSeriesOutlines([firstVersionMail, reply])).toEqual(["v1: lexer cache | v2: docs"]);
});

test("a thread's first patches are a version, regardless of their file names", async () => {
  expect(
    await deriveSeriesOutlines([createMail({ files: [createAttachment("idea.txt", createTopicDiff("lexer"))] })]),
  ).toEqual(["-: lexer"]);
});

test("the fix for a reported failure is the first version", async () => {
  const report = createMail({ id: "v1", files: [createAttachment("regression.diffs", createTopicDiff("failure"))] });
  expect(await deriveSeriesOutlines([report, createMailWithPatches("v1", "lexer", reviewerReplyFields)])).toEqual([
    "v1: lexer | side: failure",
  ]);
});

test("an author's v1 replaces their draft", async () => {
  const draft = createMail({ id: "v1", files: [createAttachment("poc.diff", createTopicDiff("draft"))] });
  expect(await deriveSeriesOutlines([draft, createMailWithPatches("v1", "lexer cache", replyFields)])).toEqual([
    "-: draft | v1: lexer cache",
  ]);
});

test("a commit that is amended and imported again is the newest version each time", async () => {
  const topics = ["a", "b", "c", "d", "e"];
  const files = topics.map((topic) => `${formatPatch("Change it", createTopicDiff(topic))}-- \n2.50.0\n\n`);
  const mails = (await Promise.all(files.map(parseMails))).map(([mail], index) => ({ ...mail, id: index + 1 }));
  expect(deriveAllSeries(mails).map(formatSeriesOutline)).toEqual([topics.map((topic) => `-: ${topic}`).join(" | ")]);
});

test("versions may alternate between two senders, and add and drop patches", async () => {
  const expectedVersions = [
    ["v1", "author", "a b c"],
    ["v2", "tester", "a b"],
    [null, "tester", "b a d"],
    ["v4", "author", "a d e f"],
    ["v10", "tester", "f"],
  ];
  const mails = expectedVersions.map(([label, from, topics], index) =>
    createMailWithPatches(label, topics, { id: `m${index}`, replyTo: "root", from, minute: index * 60 }),
  );
  const series = await deriveFirstSeries(mails);
  expect(
    series.versions.map(({ label, mail, patches }) => [
      label,
      mail.senderName.toLowerCase(),
      patches.map(({ subject }) => subject.at(-1)).join(" "),
    ]),
  ).toEqual(expectedVersions);
});

test("where the list rewrites From, a reviewer is still a newcomer", async () => {
  const createRewrittenHeaders = (role) => ({
    From: `${role} via Devel <devel@example.org>`,
    "Reply-To": `${role}@example.org`,
  });
  const mails = [
    createMailWithPatches("v1", "lexer", { headers: createRewrittenHeaders("author") }),
    createMailWithPatches(null, "docs", { ...replyFields, headers: createRewrittenHeaders("reviewer") }),
  ];
  expect(await deriveSeriesOutlines(mails)).toEqual(["v1: lexer | side: docs"]);
});

test.each([
  ["the clock is behind", { replyTo: "v2", minute: -600 }],
  ["it has no date", { replyTo: "v2", headers: { Date: null } }],
  ["it has no date, and replies to the first", { replyTo: "v1", headers: { Date: "soon" } }],
  ["it has the same date, and replies to the first", { id: "a", replyTo: "v1", minute: 60 }],
])("a third version comes last though %s", async (_, fields) => {
  const mails = [
    createMailWithPatches("v3", "lexer", fields),
    createMailWithPatches("v2", "lexer", { ...replyFields, id: "v2" }),
    firstVersionMail,
  ];
  expect(await deriveSeriesOutlines(mails)).toEqual(["v1: lexer cache | v2: lexer | v3: lexer"]);
});

describe("inline series", () => {
  const createPartMail = (tag, topic, fields) =>
    createInlinePatchMail(`PATCH ${tag}`, topic, { ...coverReplyFields, ...fields });
  const partMails = [createPartMail("1/2", "lexer"), createPartMail("2/2", "cache")];
  const firstSetMails = [createCoverLetter("[PATCH 0/2] Speed"), ...partMails];
  const resendFields = { revision: 1, minute: 60 };
  const createUnthreadedMail = (tag, topic, fields) => createInlinePatchMail(tag, topic, { replyTo: null, ...fields });
  const createDateFields = (second) => ({
    headers: { Date: new Date(Date.UTC(2026, 1, 2, 9, 0, second)).toUTCString() },
  });

  test.each([
    ["a cover, stored last", firstSetMails.toReversed(), "-: lexer cache"],
    ["a missing cover", partMails, "-: lexer cache"],
    [
      "each part under the one before",
      [
        createUnthreadedMail("PATCH 1/3", "lexer"),
        createPartMail("2/3", "cache", { replyTo: "lexer0" }),
        createPartMail("3/3", "docs", { replyTo: "cache0" }),
      ],
      "-: lexer cache docs",
    ],
    ["a label on the cover alone", [createCoverLetter("[PATCH v3 0/2] Speed"), ...partMails], "v3: lexer cache"],
    [
      "a label that ends the cover's title",
      [createCoverLetter("[PATCH 0/2] Speed v3"), ...partMails],
      "v3: lexer cache",
    ],
    ["a cover without tags", [createCoverLetter("Speed (v3)"), ...partMails], "v3: lexer cache"],
    ["a cover with a stale total", [createCoverLetter("[PATCH v3 0/5] Speed"), ...partMails], "v3: lexer cache"],
    [
      "a diff in the cover",
      [createCoverLetter("[PATCH 0/2] Speed", { body: createTopicDiff("docs") }), ...partMails],
      "-: lexer cache | side: docs",
    ],
    ["a late 3/2", [...firstSetMails, createPartMail("3/2", "docs", { minute: 600 })], "-: lexer cache docs"],
    [
      "a missing part",
      [createCoverLetter("[PATCH 0/3] Speed"), createPartMail("1/3", "lexer"), createPartMail("3/3", "docs")],
      "-: lexer docs (incomplete)",
    ],
    [
      "a late part in place of a missing one",
      [partMails[0], createPartMail("3/2", "docs")],
      "-: lexer docs (incomplete)",
    ],
    ["one part of many", [createUnthreadedMail("PATCH v4,07/12", "lexer")], "v4: lexer (incomplete)"],
    [
      "no reply headers",
      [
        createCoverLetter("[PATCH v2 0/2] Speed"),
        createUnthreadedMail("PATCH v2 2/2", "cache", { minute: 9 }),
        createUnthreadedMail("PATCH v2 1/2", "lexer"),
      ],
      "v2: lexer cache",
    ],
    [
      "no reply headers, and a label on the cover alone",
      [
        createCoverLetter("[PATCH v2 0/2] Speed"),
        createUnthreadedMail("PATCH 1/2", "lexer"),
        createUnthreadedMail("PATCH 2/2", "cache"),
      ],
      "v2: lexer cache",
    ],
    [
      "no numbers, 59 seconds apart",
      [
        createUnthreadedMail("PATCH", "lexer"),
        createInlinePatchMail("PATCH", "cache", { replyTo: "lexer0", ...createDateFields(59) }),
      ],
      "-: lexer cache",
    ],
    [
      "no numbers, 60 seconds apart",
      [
        createUnthreadedMail("PATCH", "lexer"),
        createInlinePatchMail("PATCH", "cache", { replyTo: "lexer0", ...createDateFields(60) }),
      ],
      "-: lexer | -: cache",
    ],
    [
      "the whole set again",
      [...firstSetMails, createPartMail("1/2", "lexer", resendFields), createPartMail("2/2", "cache", resendFields)],
      "-: lexer cache | -: lexer cache",
    ],
    [
      "the author's idea in a reply",
      [...firstSetMails, createMail({ ...coverReplyFields, minute: 60, body: createTopicDiff("docs") })],
      "-: lexer cache | side: docs",
    ],
    [
      "the author's revision in a reply",
      [
        ...firstSetMails,
        createMail({
          ...coverReplyFields,
          minute: 60,
          body: createTopicDiff("lexer", 1) + createTopicDiff("cache", 1),
        }),
      ],
      "-: lexer cache | -: lexer+cache",
    ],
    [
      "a reviewer's diff under a part's subject",
      [
        ...firstSetMails,
        createMail({
          ...reviewerReplyFields,
          replyTo: "lexer0",
          subject: "Re: [PATCH 1/2] Change lexer",
          body: createTopicDiff("docs"),
        }),
      ],
      "-: lexer cache | side: docs",
    ],
  ])("with %s", async (_, mails, expected) => {
    expect(await deriveSeriesOutlines(mails)).toEqual([expected]);
  });

  test.each([
    ["[PATCH v3 0/2] Speed", "Speed"],
    ["Speed v3", "Speed"],
    ["[PATCH 0/2]", "Change lexer"],
    ["[PATCH 0/2] *** SUBJECT HERE ***", "Change lexer"],
  ])("under the cover %j have the title %j", async (subject, title) => {
    expect((await deriveFirstSeries([createCoverLetter(subject), ...partMails])).title).toBe(title);
  });

  test.each(["[PATCH v2 2/2]", "Re: [PATCH v2 2/2]", "[PATCH RESEND 2/2]"])(
    "%s alone takes the other part from the previous version",
    async (tags) => {
      const resend = createPartMail("", "cache", {
        ...resendFields,
        replyTo: "cache0",
        subject: `${tags} Change cache`,
      });
      const [, version] = (await deriveFirstSeries([...firstSetMails, resend])).versions;
      expect(version).toMatchObject({
        patches: [{ mailId: 2 }, { mailId: 4 }],
        complete: true,
        reason: expect.stringContaining("takes 1 patch"),
      });
    },
  );

  test("parts that are resent one after the other are both kept", async () => {
    const resend = [
      createPartMail("v2 1/2", "lexer", { ...resendFields, replyTo: "lexer0" }),
      createPartMail("v3 2/2", "cache", { ...resendFields, replyTo: "cache0", minute: 600 }),
    ];
    const { versions } = await deriveFirstSeries([...firstSetMails, ...resend]);
    expect(versions.map(({ patches }) => patches.map(({ mailId }) => mailId))).toEqual([
      [2, 3],
      [4, 3],
      [4, 5],
    ]);
  });

  test("with a cover of its own, a version that lacks a part takes none from the previous version", async () => {
    const secondSetMails = [
      createCoverLetter("[PATCH v2 0/2] Speed", { id: "again", minute: 60 }),
      createPartMail("v2 2/2", "cache", { ...resendFields, replyTo: "again" }),
    ];
    expect(await deriveSeriesOutlines([...firstSetMails, ...secondSetMails])).toEqual([
      "-: lexer cache | v2: cache (incomplete)",
    ]);
  });
});

test.each([
  [
    "the second and fourth",
    [
      [2, "b"],
      [4, "d"],
    ],
    "a b c d",
  ],
  [
    "one more at the end",
    [
      [2, "b"],
      [5, "e"],
    ],
    "a b c d e",
  ],
  [
    "the first two, which are a shorter version",
    [
      [1, "a"],
      [2, "b"],
    ],
    "a b",
  ],
  ["one under a new number", [[2, "c"]], "c"],
])("a partial resend of attachments: %s", async (_, numberedTopics, expected) => {
  const files = numberedTopics.map(([number, topic]) => createPatchAttachment("v2", number, topic, 1));
  expect(
    await deriveSeriesOutlines([createMailWithPatches("v1", "a b c d"), createMail({ ...replyFields, files })]),
  ).toEqual([`v1: a b c d | v2: ${expected}`]);
});

test.each([
  [["v2-pg16-0001-a", "v2-0001-a", "v2-REL_17_STABLE-0001-a", "v2-0002-b"], "v2: a b [REL_17_STABLE: a] [pg16: a]"],
  [["v2-0001-pg16-a", "v2-0001-master-a"], "v2: a [pg16: a]"],
  [["fix-pg15-a", "fix-pg16-a"], "-: a [pg15: a]"],
  [["v2-0001-a", "v2-0002-Drop-pg12-b"], "v2: a b"],
])("%j are one version, with a set for each branch", async (names, expected) => {
  const files = names.map((name) => createAttachment(`${name}.patch`, createTopicDiff(name.at(-1))));
  expect(await deriveSeriesOutlines([createMail({ files })])).toEqual([expected]);
});

test("a Date that is years ahead of Received changes neither the order of versions nor the last mail", async () => {
  const createHeaders = (minute) => ({
    Date: "2 Feb 2036 09:00 +0000",
    Received: `by a; 2 Feb 2026 09:0${minute} +0000`,
  });
  const [{ versions, mails }] = deriveAllSeries(
    await parseMails([
      createMail({ id: "v1", files: [createPatchAttachment("v1", 1, "lexer")] }),
      createMail({ id: "review", replyTo: "v1", from: "reviewer", headers: createHeaders(1) }),
      createMail({
        id: "v2",
        replyTo: "v1",
        files: [createPatchAttachment("v2", 1, "lexer", 2)],
        headers: createHeaders(2),
      }),
      createMail({ id: "v3", replyTo: "v1", files: [createPatchAttachment("v3", 1, "lexer", 3)], minute: 3 }),
    ]),
  );
  expect(versions.map(({ label }) => label)).toEqual(["v1", "v2", "v3"]);
  expect(mails.at(-1).messageId).toBe("v3@example.org");
});

describe("files", () => {
  const thread = [firstVersionMail, createMailWithPatches("v2", "lexer", replyFields)];
  const formatCommit = (tag, topic) => `${formatPatch(`Change ${topic}`, createTopicDiff(topic), tag)}-- \n2.50.0\n\n`;
  const commits = [
    formatCommit("PATCH 1/3", "lexer"),
    formatCommit("PATCH 2/3", "cache"),
    formatCommit("PATCH 3/3", "docs"),
  ];

  test.each([
    ["a gzipped mbox", gzipSync(createMbox(thread)), "v1: lexer cache | v2: lexer"],
    ["an mbox with each mail twice", createMbox([...thread, ...thread]), "v1: lexer cache | v2: lexer"],
    [
      "an mbox with CRLF",
      createMbox([
        createInlinePatchMail("PATCH v2 1/2", "lexer"),
        createInlinePatchMail("PATCH v2 2/2", "cache"),
      ]).replaceAll("\n", "\r\n"),
      "v2: lexer cache",
    ],
    ["one mail", firstVersionMail, "v1: lexer cache"],
    ["the output of format-patch", commits.join(""), "-: lexer cache docs"],
    [
      "the same, by several authors over years",
      commits.with(1, commits[1].replace("author@", "tester@").replace("2026", "2019")).join(""),
      "-: lexer cache docs",
    ],
    ["the same, with a cover", formatPatch("Speed", "", "PATCH 0/3") + commits.join(""), "-: lexer cache docs"],
    [
      "the same, for two versions",
      commits.join("") + formatCommit("PATCH v2", "lexer"),
      "-: lexer cache docs | v2: lexer",
    ],
  ])("reads %s", async (_, file, expected) => {
    expect(await deriveSeriesOutlines(file)).toEqual([expected]);
  });
});

describe("a reviewer's corrections", () => {
  /** The patches have the IDs 1 and 2, then 3, then 4 and 5. */
  async function deriveWithCorrections(mailIndex, ...changes) {
    const mails = await parseMails([
      firstVersionMail,
      createMailWithPatches(null, "docs", reviewerReplyFields),
      createMailWithPatches("v2", "lexer cache", { replyTo: "v1", minute: 90 }),
    ]);
    mails[mailIndex].corrections = changes.map((change, id) => ({ id, change })).reverse();
    return deriveAllSeries(mails)[0];
  }
  const createRoleChange = (role, ...patchIds) => ({ kind: "role", role, patchIds });

  test.each([
    ["make a side patch a version", 1, [createRoleChange("version", 3)], "v1: lexer cache | -: docs | v2: lexer cache"],
    [
      "make a version side patches",
      2,
      [createRoleChange("side-patch", 4, 5)],
      "v1: lexer cache | side: docs lexer cache",
    ],
    [
      "remove a patch from a version without inheriting a replacement",
      2,
      [createRoleChange("side-patch", 4)],
      "v1: lexer cache | v2: cache | side: docs lexer",
    ],
    [
      "override an earlier correction",
      1,
      [createRoleChange("version", 3), createRoleChange("side-patch", 3)],
      "v1: lexer cache | v2: lexer cache | side: docs",
    ],
    ["order one version", 2, [{ kind: "order", patchIds: [5, 4] }], "v1: lexer cache | v2: cache lexer | side: docs"],
  ])("%s", async (_, mailIndex, changes, expected) => {
    expect(formatSeriesOutline(await deriveWithCorrections(mailIndex, ...changes))).toBe(expected);
  });

  test("set the base of one version, and the last correction takes precedence", async () => {
    const { versions } = await deriveWithCorrections(
      0,
      { kind: "base", commit: "aaa" },
      { kind: "base", commit: "bbb" },
    );
    expect(versions.map(({ base }) => base)).toEqual(["bbb", null]);
  });
});

test("a removed mail yields no version, and still links the mails of its thread", async () => {
  const mails = await parseMails([
    firstVersionMail,
    createMailWithPatches("v2", "lexer", replyFields),
    createMailWithPatches("v3", "lexer", { replyTo: "next", minute: 90 }),
  ]);
  mails[1].removed = true;
  expect(deriveAllSeries(mails).map(formatSeriesOutline)).toEqual(["v1: lexer cache | v3: lexer"]);
});
