const PROBE_KINDS = ["sql", "spec", "sh"] as const;
export type ProbeKind = (typeof PROBE_KINDS)[number];

/** Ignores a ".txt" suffix, which mailing lists ask for on attachments that their CI bots should skip. */
export function detectProbeKind(filename: string | null): ProbeKind | undefined {
  const extension = /\.(\w+)$/.exec(filename?.replace(/\.txt$/i, "") ?? "")?.[1]?.toLowerCase();
  return PROBE_KINDS.find((kind) => kind === extension);
}
