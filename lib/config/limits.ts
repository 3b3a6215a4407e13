export const KIB = 1024;
export const MIB = 1024 * KIB;
export const GIB = 1024 * MIB;
export const DAY_MS = 86_400_000;

/** Limits on user input and resource use. docs/limits.md lists them. */
export const LIMITS = {
  importBytes: 4 * GIB,
  mailBytes: 64 * MIB,
  mimeDepth: 50,
  htmlChars: 2 * MIB,
  htmlTags: 50_000,
  unpackedBytes: 128 * MIB,
  archiveMembers: 2000,
  fetchSilenceSeconds: 60,
  headerBytes: 64 * KIB,
  requestBytes: 2 * MIB,
  reportBytes: 64 * MIB,
  logChars: 4 * MIB,
  newWarnings: 200,
  cacheBytes: 20 * GIB,
  testDetailChars: 128 * KIB,
  suiteDetailChars: 8 * MIB,
  benchmarkCombinations: 100,
  benchmarkMinutesAfterFirstLook: 20,
  benchmarkSecondsToFirstLook: 12 * 3600,
  benchmarkChars: 256 * KIB,
  planChars: 32 * KIB,
  flameFrames: 5000,
  comparedRefs: 20,
  commitsPerRef: 100,
  filesPerRef: 1000,
  bundleBytes: 200 * MIB,
  csvBytes: 8 * MIB,
  patchesPerVersion: 500,
  dailyVersionsPerSeries: 10,
  dailyVersionsPerProject: 100,
  shownDiffLines: 50_000,
  quotingLines: 10_000,
  noteChars: 20_000,
  concernLines: 500,
  probeChars: 256 * KIB,
  probeOutputChars: 256 * KIB,
  /** A minimum, unlike the others. */
  passwordChars: 10,
  signInsPerMinute: 10,
  passwordAttemptsPerAccount: 10,
  searchChars: 500,
  searchTerms: 20,
  searchSeconds: 10,
  pageItems: 200,
  symbolsPerPatch: 10_000,
  labelsPerSeries: 20,
  savedFilters: 50,
  sandbox: {
    outputBytes: 64 * MIB,
    processes: 2048,
    shareOfMemory: 0.75,
    sharedMemoryBytes: 4 * GIB,
    diskBytes: 32 * GIB,
  },
} as const;

export function formatMib(bytes: number): string {
  return `${Math.round(bytes / MIB)} MiB`;
}
