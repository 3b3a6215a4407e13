"use client";

import { type ReactNode, useMemo, useState } from "react";
import { formatNumber } from "@/lib/presentation/summaries";
import type { FlameFrame } from "@/lib/runner-protocol/reports";
import { TextButton } from "../ui/form-controls";
import {
  computeFlameLayout,
  type FlameViewMode,
  matchesFrameOrAncestor,
  type PositionedFrame,
  sumInclusiveTime,
} from "./flame-layout";

const ROW_HEIGHT_PX = 19;
const MIN_FRAME_WIDTH_RATIO = 0.002;
const MIN_LABELLED_CHANGE_RATIO = 0.15;
const VIEW_MODE_OPTIONS: [FlameViewMode, string][] = [
  ["difference", "Difference"],
  ["base", "Base"],
  ["version", "Version"],
];

/** Ranges from -1 for a function that only the base calls to 1 for one that only the version calls. */
const computeRelativeChange = ({ base, version }: FlameFrame): number =>
  (version - base) / Math.max(base, version) || 0;

function getFrameColour(frame: FlameFrame, viewMode: FlameViewMode): string {
  const hue = [...frame.name].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) % 45, 0);
  if (viewMode !== "difference") return `hsl(${10 + hue} 85% 74%)`;
  const change = computeRelativeChange(frame);
  return `color-mix(in srgb, ${change > 0 ? "#f0796d" : "#6ba7f5"} ${Math.round(100 * Math.abs(change))}%, #e4e6ea)`;
}

function formatFrameLabel(frame: FlameFrame, viewMode: FlameViewMode): string {
  const change = viewMode === "difference" ? computeRelativeChange(frame) : 0;
  return Math.abs(change) < MIN_LABELLED_CHANGE_RATIO ? frame.name : `${change > 0 ? "+" : "−"} ${frame.name}`;
}

export function FlameGraph({ frames }: { frames: FlameFrame[] }): ReactNode {
  const [viewMode, setViewMode] = useState<FlameViewMode>("difference");
  const [search, setSearch] = useState("");
  const [zoomedIndex, setZoomedIndex] = useState(0);
  const [hoveredIndex, setHoveredIndex] = useState<number | null>(null);
  const layout = useMemo(() => computeFlameLayout(frames, viewMode), [frames, viewMode]);
  const [root] = layout;
  const zoomedFrame = layout[zoomedIndex]?.width ? layout[zoomedIndex] : root;
  if (!root || !zoomedFrame || root.base + root.version === 0)
    return (
      <p>
        perf recorded no samples because the runs use too little CPU time. Increase <code>repeat</code> or the data
        size.
      </p>
    );

  const matchesSearch = ({ name }: FlameFrame): boolean =>
    search !== "" && name.toLowerCase().includes(search.toLowerCase());
  const formatTimes = (time: Pick<FlameFrame, "base" | "version">): string => {
    const formatSideTime = (name: "base" | "version"): string =>
      `${name} ${formatNumber(time[name])} ms (${((100 * time[name]) / root[name] || 0).toFixed(1)}%)`;
    return `${formatSideTime("base")}, ${formatSideTime("version")}`;
  };
  const isOnZoomPath = (frame: PositionedFrame): boolean =>
    matchesFrameOrAncestor(zoomedFrame, (candidate) => candidate === frame);
  const visibleFrames = layout.filter(
    (frame) =>
      isOnZoomPath(frame) ||
      (frame.width / zoomedFrame.width >= MIN_FRAME_WIDTH_RATIO &&
        matchesFrameOrAncestor(frame, (candidate) => candidate === zoomedFrame)),
  );
  const activeFrame = layout[hoveredIndex ?? zoomedFrame.index] ?? zoomedFrame;

  return (
    <div className="space-y-2">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="flex gap-1.5">
          {VIEW_MODE_OPTIONS.map(([value, label]) => (
            <button
              key={value}
              type="button"
              aria-pressed={viewMode === value}
              className="button aria-pressed:border-ink"
              onClick={() => setViewMode(value)}
            >
              {label}
            </button>
          ))}
        </div>
        <input
          type="search"
          aria-label="Search functions"
          placeholder="Search functions"
          className="field"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        {search && <output>Matches: {formatTimes(sumInclusiveTime(layout, matchesSearch))}</output>}
        {zoomedFrame !== root && <TextButton label="Zoom out" onClick={() => setZoomedIndex(0)} />}
      </div>
      <p className="sticky top-0 z-10 truncate bg-page py-1">
        <code className="font-semibold">{activeFrame.name}</code>: {formatTimes(activeFrame)}
      </p>
      <div
        className="relative"
        style={{ height: ROW_HEIGHT_PX * (1 + Math.max(...visibleFrames.map(({ depth }) => depth))) }}
      >
        {visibleFrames.map((frame) => (
          <button
            key={frame.index}
            type="button"
            className="absolute cursor-pointer overflow-hidden whitespace-nowrap border-page border-r border-b text-left indent-1 font-mono text-[#14171c] text-[11px] focus-visible:z-10"
            style={{
              top: frame.depth * ROW_HEIGHT_PX,
              height: ROW_HEIGHT_PX,
              left: isOnZoomPath(frame) ? 0 : `${(100 * (frame.start - zoomedFrame.start)) / zoomedFrame.width}%`,
              width: `${Math.min(100, (100 * frame.width) / zoomedFrame.width)}%`,
              background: matchesSearch(frame) ? "#e9a2f7" : getFrameColour(frame, viewMode),
              fontWeight: matchesSearch(frame) ? 700 : 400,
            }}
            onClick={() => setZoomedIndex(frame.index)}
            onMouseEnter={() => setHoveredIndex(frame.index)}
            onFocus={() => setHoveredIndex(frame.index)}
          >
            {formatFrameLabel(frame, viewMode)}
          </button>
        ))}
      </div>
    </div>
  );
}
