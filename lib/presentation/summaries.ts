// Formats the cells of the version table for pages and the CLI.

import type { Blocker } from "../api/schemas/blockers";
import type { SeriesListItem } from "../api/schemas/dashboard";
import type { RunnerView } from "../api/schemas/runs";
import type { PatchView, SeriesView, SourceView, VersionOutline } from "../api/schemas/series";
import { formatCount, formatIsoMinute } from "../util/text";

export type StatusSummary = SeriesListItem["tests"];
export type StatusTone = StatusSummary["tone"];

/** Each tone has a symbol, so that no status is conveyed by colour alone. */
const TONE_SYMBOLS: Record<StatusTone, string> = { good: "✓ ", bad: "✗ ", warning: "! ", pending: "… ", plain: "" };
export const EMPTY_SUMMARY: StatusSummary = { tone: "plain", text: "–" };

export function formatStatusSummary({ tone, text }: StatusSummary): string {
  return `${TONE_SYMBOLS[tone]}${text}`;
}

/** A version without a label from its sender gets its number, in parentheses. */
export function formatVersionName({ label, number }: Pick<VersionOutline, "label" | "number">): string {
  return label ?? `(v${number})`;
}

/** `number` is null for an item, such as a concern, whose mail is no longer classified as a version. */
export function formatVersionNameByNumber({ versions }: Pick<SeriesView, "versions">, number: number | null): string {
  const version = versions[(number ?? 0) - 1];
  return version ? formatVersionName(version) : "a side patch";
}

export function formatPatchTitle({ patches }: VersionOutline, number: number): string {
  const patch = patches[number - 1];
  return `${number}. ${patch?.subject ?? patch?.filename ?? "A diff"}`;
}

export function formatPatchName({ filename, subject }: Pick<PatchView, "filename" | "subject">): string {
  return filename ?? subject ?? "A diff in a mail";
}

export function sumChangedLines(patches: readonly PatchView[]): Pick<PatchView, "added" | "removed"> {
  const sumLines = (side: "added" | "removed"): number => patches.reduce((sum, patch) => sum + patch[side], 0);
  return { added: sumLines("added"), removed: sumLines("removed") };
}

export function formatDiffStat({ added, removed }: Pick<PatchView, "added" | "removed">): string {
  return `+${added} −${removed}`;
}

export function describePatches({ patches }: VersionOutline): string {
  return patches.length > 0
    ? `${formatCount(patches.length, "patch", "patches")}, ${formatDiffStat(sumChangedLines(patches))}`
    : "a whole tree";
}

export function formatNumber(value: number): string {
  return value.toLocaleString(
    "en",
    Math.abs(value) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );
}

export function hasRunErrors({ versions, trials, studies }: SeriesView): boolean {
  const benchmarkedItems = [...versions, ...trials, ...studies.flatMap(({ columns }) => columns)];
  const states = [
    ...benchmarkedItems.flatMap(({ benchmarks }) => benchmarks.map(({ verdict }) => verdict)),
    ...versions.flatMap(({ steps }) => steps.map(({ build }) => build)),
    ...[...studies, ...versions.flatMap(({ probes }) => probes)].map(({ state }) => state),
  ];
  return (
    states.includes("error") ||
    [...versions, ...trials].some(({ build, tests }) => build.state === "error" || tests.message !== null)
  );
}

export function summarizeSource({ problem, checkedAt, watch }: SourceView): StatusSummary {
  if (problem) return { tone: "warning", text: problem };
  if (!checkedAt) return { tone: "pending", text: "not read yet" };
  return {
    tone: "good",
    text: `read ${formatIsoMinute(checkedAt)} UTC${watch ? "; builds active series" : ""}`,
  };
}

export function summarizeRunner({ machine, isOnline, runs }: RunnerView): StatusSummary {
  if (!machine) return { tone: "pending", text: "has not connected yet" };
  if (!isOnline) return { tone: "warning", text: `offline since ${formatIsoMinute(machine.seenAt)} UTC` };
  return { tone: "good", text: runs.length > 0 ? "working" : "idle" };
}

export function describeRunnerMachine({ machine, lacks }: RunnerView): string {
  const details = machine ? [machine.host, `${formatCount(machine.cores, "core")} of ${machine.cpu}`] : [];
  return [...details, ...(lacks.length > 0 ? [`lacks ${lacks.join(", ")}`] : [])].join(" · ");
}

export function summarizeBlocker(blocker: Blocker): StatusSummary {
  const { kind, text, acceptedBy } = blocker;
  if (acceptedBy !== null) return { tone: "plain", text: `${text} (accepted by ${acceptedBy})` };
  return { tone: kind === "pending" ? "pending" : kind === "untested" || kind === "error" ? "warning" : "bad", text };
}
