import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  createInlinePatchMail,
  createMailWithPatches,
  deriveAllSeries,
  deriveSeriesOutlines,
  formatSeriesOutline,
  parseMails,
} from "../../../test/support/in-memory-import";
import { createMail, createPatchAttachment, createTopicDiff } from "../../../test/support/mail-builders";

const laterMailFields = { revision: 1, minute: 600 };
const firstVersionMail = createInlinePatchMail("PATCH", "lexer");
const createSecondVersion = (fields, tag = "PATCH v2") =>
  createInlinePatchMail(tag, "lexer", { ...laterMailFields, ...fields });
const createRetitledVersion = (tag, text, fields) =>
  createSecondVersion({ subject: `[${tag}] Another title`, body: `${text}\n${createTopicDiff("lexer")}`, ...fields });
const FIRST_VERSION_LINK = "Earlier: https://example.org/m/lexer0@example.org";
const [JOINED, SEPARATE] = [["-: lexer | v2: lexer"], ["-: lexer", "v2: lexer"]];

function createSeriesWithCover(id, subject, tag, fields) {
  const parts = ["lexer", "cache"].map((topic, index) =>
    createInlinePatchMail(`${tag} ${index + 1}/2`, topic, { replyTo: id, ...fields }),
  );
  return [createMail({ id, subject, ...fields }), ...parts];
}

test.each([
  [
    "replies under another subject",
    [firstVersionMail, createRetitledVersion("PATCH v2", "", { replyTo: "lexer0" })],
    JOINED,
  ],
  [
    "shares an absent ancestor",
    [
      createInlinePatchMail("PATCH", "lexer", { replyTo: "gone" }),
      createRetitledVersion("PATCH v2", "", { replyTo: "gone" }),
    ],
    JOINED,
  ],
  [
    "has the same sender and title",
    [firstVersionMail, createSecondVersion({ subject: "[devel] [RFC v2] change: Lexer." })],
    JOINED,
  ],
  [
    "has the same sender and title, and replies to an absent mail",
    [firstVersionMail, createSecondVersion({ replyTo: "gone" })],
    JOINED,
  ],
  [
    "has the same sender and title, and replies to a report",
    [firstVersionMail, createMail({ id: "report", from: "tester" }), createSecondVersion({ replyTo: "report" })],
    JOINED,
  ],
  ["has the title from another sender", [firstVersionMail, createSecondVersion({ from: "tester" })], SEPARATE],
  [
    "has the same change-id",
    [
      createInlinePatchMail("PATCH", "lexer", { body: `${createTopicDiff("lexer")}\nchange-id: 7-a` }),
      createRetitledVersion("PATCH v2", "change-id: 7-a", { from: "tester" }),
    ],
    JOINED,
  ],
  [
    "links to the first, from its sender",
    [firstVersionMail, createRetitledVersion("PATCH v2", FIRST_VERSION_LINK)],
    JOINED,
  ],
  [
    "links to the first, from another sender",
    [firstVersionMail, createRetitledVersion("PATCH v2", FIRST_VERSION_LINK, { from: "tester" })],
    SEPARATE,
  ],
  [
    "links to the first, without a higher label",
    [firstVersionMail, createRetitledVersion("PATCH", FIRST_VERSION_LINK)],
    ["-: lexer", "-: lexer"],
  ],
  [
    "only quotes a link to the first",
    [firstVersionMail, createRetitledVersion("PATCH v2", `> ${FIRST_VERSION_LINK}`)],
    SEPARATE,
  ],
])("a second version that %s", async (_, mails, expected) => {
  expect(await deriveSeriesOutlines(mails)).toEqual(expected);
});

test.each([
  ["[PATCH 0/2] Speed", "[PATCH v2 0/2] Speed", 1],
  ["[PATCH 0/2] Speed", "[PATCH 0/2] Speed v2", 1],
  ["Speed", "Speed (v2)", 1],
  ["[PATCH 0/2] Speed", "[PATCH v2 0/2] Safety", 2],
  ["[PATCH 0/2] *** SUBJECT HERE ***", "[PATCH v2 0/2] *** SUBJECT HERE ***", 2],
])("the covers %j and %j make %i series", async (firstSubject, secondSubject, expectedCount) => {
  const outlines = await deriveSeriesOutlines([
    ...createSeriesWithCover("one", firstSubject, "PATCH"),
    ...createSeriesWithCover("other", secondSubject, "PATCH v2", laterMailFields),
  ]);
  expect([outlines.length, outlines.join(" | ")]).toEqual([expectedCount, "-: lexer cache | v2: lexer cache"]);
});

test("mails that only share a sender and a subject remain separate series", async () => {
  expect(await deriveSeriesOutlines([createMail({ id: "a" }), createMail({ id: "b", minute: 600 })])).toHaveLength(2);
});

test.each([
  ["sender", "PATCH 2/2", { from: "tester" }],
  ["label", "PATCH v2 2/2", {}],
  ["total", "PATCH 2/3", {}],
  ["time", "PATCH 2/2", { minute: 30 }],
])("parts without reply headers remain separate series if they differ in %s", async (_, tag, fields) => {
  expect(
    await deriveSeriesOutlines([
      createInlinePatchMail("PATCH 1/2", "lexer"),
      createInlinePatchMail(tag, "cache", fields),
    ]),
  ).toHaveLength(2);
});

test("two threaded series that one sender sends at once remain separate series", async () => {
  const createTwoPartSeries = (firstTopic, secondTopic) => [
    createInlinePatchMail("PATCH 1/2", firstTopic),
    createInlinePatchMail("PATCH 2/2", secondTopic, { replyTo: `${firstTopic}0` }),
  ];
  expect(await deriveSeriesOutlines([...createTwoPartSeries("a", "b"), ...createTwoPartSeries("c", "d")])).toEqual([
    "-: a b",
    "-: c d",
  ]);
});

test("reply headers that form a cycle lose no mail", async () => {
  const mails = [
    createMailWithPatches("v1", "lexer", { replyTo: "v2" }),
    createMailWithPatches("v2", "lexer", { replyTo: "v1", minute: 60 }),
  ];
  expect((await deriveSeriesOutlines(mails)).map((line) => line.split(" | ").sort())).toEqual([
    ["v1: lexer", "v2: lexer"],
  ]);
});

describe("a reviewer's corrections", () => {
  async function deriveWithCorrections(texts, changes) {
    const mails = await parseMails(texts);
    for (const [id, [index, change]] of changes.entries()) mails[index].corrections.push({ id, change });
    return deriveAllSeries(mails).map(formatSeriesOutline);
  }
  const splitChange = { kind: "split" };

  test("a split moves a mail and its replies to a new series, which its later threads join", async () => {
    const References = "<lexer0@example.org> <docs0@example.org>";
    const reply = createMailWithPatches("v2", "docs", { minute: 90, headers: { References } });
    const mails = [
      firstVersionMail,
      createInlinePatchMail("PATCH", "docs", { replyTo: "lexer0", minute: 60 }),
      reply,
      createInlinePatchMail("PATCH v3", "docs", laterMailFields),
    ];
    expect(await deriveWithCorrections(mails, [[1, splitChange]])).toEqual([
      "-: lexer",
      "-: docs | v2: docs | v3: docs",
    ]);
  });

  test("a split undoes a join by title or by link", async () => {
    expect(await deriveWithCorrections([firstVersionMail, createSecondVersion()], [[1, splitChange]])).toEqual(
      SEPARATE,
    );
    expect(
      await deriveWithCorrections(
        [firstVersionMail, createRetitledVersion("PATCH v2", FIRST_VERSION_LINK)],
        [[1, splitChange]],
      ),
    ).toEqual(SEPARATE);
  });

  test("a merge joins two series, also after a split", async () => {
    const mergeCorrection = [1, { kind: "merge", mailId: 1 }];
    expect(
      await deriveWithCorrections([firstVersionMail, createRetitledVersion("PATCH v2", "")], [mergeCorrection]),
    ).toEqual(JOINED);
    expect(
      await deriveWithCorrections([firstVersionMail, createSecondVersion()], [[1, splitChange], mergeCorrection]),
    ).toEqual(JOINED);
  });
});

describe("for any mails", () => {
  const [topicArbitrary, labelArbitrary] = [
    fc.constantFrom("lexer", "cache", "docs"),
    fc.constantFrom("", "v1", "v2", "v3"),
  ];
  const fileArbitrary = fc.tuple(
    fc.constantFrom(null, "v2", "v3", "v2-pg16", "nocfbot"),
    fc.nat(3),
    topicArbitrary,
    fc.nat(1),
  );
  const fieldsArbitrary = fc.record({
    from: fc.constantFrom("author", "author", "reviewer"),
    replyTo: fc.option(
      fc.nat(8).map((index) => `m${index}`),
      { freq: 3 },
    ),
    minute: fc.constantFrom(0, 0, 1, 15, 600),
    headers: fc.constantFrom({}, {}, { Date: null }),
    subject: fc
      .tuple(
        fc.constantFrom("", "", "Re: "),
        labelArbitrary,
        fc.constantFrom("", "0/2", "1/2", "2/2", "3/2", "1/3", "3/3"),
        topicArbitrary,
      )
      .map(([reply, label, part, topic]) => `${reply}[PATCH ${label} ${part}] Change ${topic}`),
    body: fc.oneof(
      topicArbitrary.map(createTopicDiff),
      fc.constantFrom("Text.", "change-id: 1", "https://example.org/m/m0@example.org"),
    ),
    files: fc.oneof(
      fc.constant([]),
      fc.array(
        fileArbitrary.map((attachmentArguments) => createPatchAttachment(...attachmentArguments)),
        { maxLength: 3 },
      ),
    ),
    isSplit: fc.nat(9).map((value) => value === 9),
  });
  const mailSpecsArbitrary = fc
    .array(fc.record({ fields: fieldsArbitrary, sortKey: fc.nat() }), { minLength: 1, maxLength: 12, size: "max" })
    .map((mailSpecs) => mailSpecs.map((mailSpec, index) => ({ ...mailSpec, id: `m${index}` })));

  async function deriveFromSpecs(mailSpecs) {
    const mails = await parseMails(mailSpecs.map(({ id, fields }) => createMail({ id, ...fields })));
    for (const [index, { fields }] of mailSpecs.entries())
      if (fields.isSplit) mails[index].corrections.push({ id: index, change: { kind: "split" } });
    return { mails, series: deriveAllSeries(mails) };
  }

  test("the input order changes neither the series nor their versions", async () => {
    const summarizeSeries = ({ series }) =>
      series
        .map((derivedSeries) =>
          [
            derivedSeries.mails.map(({ key }) => key),
            formatSeriesOutline(derivedSeries),
            derivedSeries.title,
            derivedSeries.versions.map(({ mail, reason }) => mail.key + reason),
          ].join(" "),
        )
        .sort();
    await fc.assert(
      fc.asyncProperty(mailSpecsArbitrary, async (mailSpecs) => {
        const shuffled = mailSpecs.toSorted((left, right) => left.sortKey - right.sortKey);
        expect(summarizeSeries(await deriveFromSpecs(shuffled))).toEqual(
          summarizeSeries(await deriveFromSpecs(mailSpecs)),
        );
      }),
    );
  });

  test("each patch is introduced by exactly one version, or is a side patch", async () => {
    // A version may also contain patches that it inherits from the previous version.
    const getIntroducedPatches = ({ mails, patches, otherSets }) =>
      [patches, ...otherSets.map((set) => set.patches)]
        .flat()
        .filter(({ mailId }) => mails.some(({ id }) => id === mailId));
    const getSortedIds = (patches) => patches.map(({ id }) => id).sort();
    await fc.assert(
      fc.asyncProperty(mailSpecsArbitrary, async (mailSpecs) => {
        const { mails, series } = await deriveFromSpecs(mailSpecs);
        const classifiedPatches = series.flatMap((derivedSeries) => [
          ...derivedSeries.versions.flatMap(getIntroducedPatches),
          ...derivedSeries.sidePatches.map(({ patch }) => patch),
        ]);
        expect(getSortedIds(classifiedPatches)).toEqual(getSortedIds(mails.flatMap(({ patches }) => patches)));
      }),
    );
  });
});
