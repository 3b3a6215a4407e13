// Generates the archive of a busy mailing list. Prose comes from a real list; the rest is drawn from skewed
// distributions.
import { readMbox } from "./mbox.ts";

const MAILS_PER_YEAR = 20_000;
const [HOUR_MS, YEAR_MS] = [3_600_000, 365 * 86_400_000];
const SOURCE_DIRECTORIES = [
  "access/heap",
  "access/nbtree",
  "executor",
  "optimizer/plan",
  "storage/lmgr",
  "replication",
  "utils/adt",
  "commands",
];

export const MOST_ACTIVE_SENDER = "person0@example.org";
export const [LONG_THREAD_NAME, MANY_VERSIONS_THREAD_NAME] = ["long", "sixty"];

interface ThreadSpec {
  name: string;
  startTimeMs: number;
  mailCount: number;
  versionCount: number;
}

let randomState = 1;
function sampleUniform(): number {
  randomState = (randomState * 48_271) % 2_147_483_647;
  return randomState / 2_147_483_647;
}

/** Returns an integer in [0, `count`), with probability roughly proportional to 1 / rank. */
const sampleZipf = (count: number): number => Math.floor((count + 1) ** sampleUniform()) - 1;
const sampleLogNormal = (median: number, sigma: number): number =>
  Math.ceil(
    median * Math.exp(sigma * Math.sqrt(-2 * Math.log(sampleUniform())) * Math.cos(2 * Math.PI * sampleUniform())),
  );
const generateArray = <Item>(count: number, createItem: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => createItem(index));

export const getSyntheticWord = (rank: number): string => `zq${rank.toString(36)}x`;
export const getSyntheticFunctionName = (rank: number): string => `ExecRoutine${rank}`;
const getSyntheticFilePath = (rank: number): string =>
  `src/backend/${SOURCE_DIRECTORIES[rank % SOURCE_DIRECTORIES.length]}/file${rank}.c`;

function generatePatch(title: string, fileRanks: number[], lineCount: number): string {
  const diffs = fileRanks.map((file) => {
    const added = generateArray(
      lineCount,
      () =>
        `+\tvalue${sampleZipf(5000)} = ${getSyntheticFunctionName(sampleZipf(30_000))}(state->field${sampleZipf(2000)});`,
    );
    const hunk = `@@ -10,1 +10,${lineCount + 1} @@ ${getSyntheticFunctionName(file * 10 + sampleZipf(10))}(void)\n \tint count;\n${added.join("\n")}`;
    return `diff --git a/${getSyntheticFilePath(file)} b/${getSyntheticFilePath(file)}\n--- a/${getSyntheticFilePath(file)}\n+++ b/${getSyntheticFilePath(file)}\n${hunk}\n`;
  });
  return `From ${"0".repeat(40)} Mon Sep 17 00:00:00 2001\nSubject: [PATCH] ${title}\n\n---\n${diffs.join("")}`;
}

function generateThread(
  { name, startTimeMs, mailCount, versionCount }: ThreadSpec,
  proseLines: readonly string[],
): { date: number; text: string }[] {
  const sampleLine = (): string => proseLines[Math.floor(sampleUniform() * proseLines.length)] as string;
  const [title, participants] = [
    `${sampleLine().slice(0, 55)} ${name}`,
    generateArray(3 + Math.ceil(mailCount / 8), () => sampleZipf(6000)),
  ];
  const parts = generateArray(Math.min(sampleLogNormal(1, 0.8), 12), () => [
    ...new Set(generateArray(sampleLogNormal(1.5, 0.6), () => sampleZipf(3000))),
  ]);
  const referencesByMail: string[][] = [];
  let [date, sentVersionCount] = [startTimeMs, 0];
  return generateArray(mailCount, (index) => {
    const isVersion = sentVersionCount < versionCount && index >= (sentVersionCount * mailCount) / versionCount;
    const sender = isVersion ? participants[0] : participants[sampleZipf(participants.length)];
    const references = referencesByMail[Math.max(0, index - 1 - sampleZipf(6))] ?? [];
    referencesByMail.push([
      ...references.slice(0, 1),
      ...references.slice(1).slice(-12),
      `<${name}-${index}@example.org>`,
    ]);
    date += index === 0 ? 0 : Math.min(sampleLogNormal(5 * HOUR_MS, 1.5), (2 * YEAR_MS) / mailCount / 2);
    const prose = generateArray(Math.min(sampleLogNormal(7, 0.8), 200), () =>
      sampleUniform() < 0.3 ? `${sampleLine()} ${getSyntheticWord(sampleZipf(500_000))}` : sampleLine(),
    );
    const trailers =
      !isVersion && index === mailCount - 1 && sampleUniform() < 0.2
        ? [`Reviewed-by: Person <person${sender}@example.org>`]
        : [];
    const body = [
      ...generateArray(index > 0 ? sampleLogNormal(4, 0.7) : 0, () => `> ${sampleLine()}`),
      "",
      ...prose,
      ...trailers,
    ].join("\n");
    sentVersionCount += Number(isVersion);
    const attachments = (isVersion ? parts : []).map((files, part) => {
      const disposition = `Content-Disposition: attachment; filename="v${sentVersionCount}-000${part + 1}-Change.patch"`;
      return `--part\nContent-Type: text/x-patch\n${disposition}\n\n${generatePatch(`Part ${part} of ${name}`, files, sampleLogNormal(12, 0.9))}`;
    });
    const headers = [
      `From: Person ${getSyntheticWord(Number(sender))} <person${sender}@example.org>`,
      `Subject: ${index > 0 ? "Re: " : ""}${title}`,
      `Date: ${new Date(date).toUTCString()}`,
      `Message-ID: <${name}-${index}@example.org>`,
      ...(index > 0 ? [`References: ${references.join(" ")}`] : []),
      ...(isVersion ? ['Content-Type: multipart/mixed; boundary="part"'] : []),
    ];
    const content = isVersion ? `--part\n\n${body}\n${attachments.join("")}--part--` : body;
    return {
      date,
      text: `From list Thu Jan  1 00:00:00 1970\n${headers.join("\n")}\n\n${content.replace(/^From /gm, ">From ")}\n\n`,
    };
  });
}

export function readProseLines(mbox: string): string[] {
  return [...new Set(readMbox(mbox).match(/^[A-Za-z][\w ,.'()-]{50,76}$/gm))].filter(
    (line) => line.split(" ").length > 7,
  );
}

/** Yields about `count` mails in date order, ending a year ago. Each `prefix` produces distinct threads. */
export function* generateArchive(count: number, proseLines: readonly string[], prefix = ""): Generator<string> {
  const endTimeMs = Date.now() - YEAR_MS;
  const fixedThreads: ThreadSpec[] = prefix
    ? []
    : [
        { name: LONG_THREAD_NAME, startTimeMs: endTimeMs - YEAR_MS, mailCount: 1000, versionCount: 25 },
        { name: MANY_VERSIONS_THREAD_NAME, startTimeMs: endTimeMs - YEAR_MS / 2, mailCount: 300, versionCount: 60 },
      ];
  let pendingMails = fixedThreads.flatMap((spec) => generateThread(spec, proseLines));
  for (let [remainingCount, threadNumber] = [count - pendingMails.length, 0]; remainingCount > 0; threadNumber++) {
    const [startTimeMs, isSeries] = [endTimeMs - (remainingCount / MAILS_PER_YEAR) * YEAR_MS, sampleUniform() < 0.6];
    const mailCount = Math.min(remainingCount, 500, sampleLogNormal(isSeries ? 7 : 3, 1.2));
    const versionCount = isSeries ? Math.ceil(mailCount * (0.1 + 0.2 * sampleUniform())) : 0;
    pendingMails.push(
      ...generateThread(
        { name: `${prefix}t${threadNumber}`, startTimeMs, mailCount, versionCount: Math.min(versionCount, 50) },
        proseLines,
      ),
    );
    remainingCount -= mailCount;
    if (threadNumber % 100 !== 0 && remainingCount > 0) continue;
    const { true: dueMails = [], false: laterMails = [] } = Object.groupBy(pendingMails, ({ date }) =>
      String(date < startTimeMs || remainingCount === 0),
    );
    pendingMails = laterMails;
    yield dueMails
      .sort((a, b) => a.date - b.date)
      .map(({ text }) => text)
      .join("");
  }
}
