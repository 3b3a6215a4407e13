import type { FlameFrame } from "@/lib/runner-protocol/reports";

export type FlameViewMode = "base" | "version" | "difference";

export interface PositionedFrame extends FlameFrame {
  index: number;
  parent: PositionedFrame | undefined;
  start: number;
  width: number;
}

/**
 * In the difference view, a frame is as wide as the larger self time of the two sides plus its callees,
 * so that a function that only the base calls stays visible.
 */
export function computeFlameLayout(frames: readonly FlameFrame[], viewMode: FlameViewMode): PositionedFrame[] {
  const stack: PositionedFrame[] = [];
  const layout = frames.map((frame, index) => {
    stack.length = Math.min(stack.length, frame.depth);
    const positionedFrame = { ...frame, depth: stack.length, index, parent: stack.at(-1), start: 0, width: 0 };
    stack.push(positionedFrame);
    return positionedFrame;
  });
  const calleesByFrame = Map.groupBy(layout, ({ parent }) => parent);
  for (const frame of layout.toReversed()) {
    const sumTimes = (side: "base" | "version" | "width"): number =>
      (calleesByFrame.get(frame) ?? []).reduce((sum, callee) => sum + callee[side], 0);
    const selfTime = Math.max(0, frame.base - sumTimes("base"), frame.version - sumTimes("version"));
    frame.width = viewMode === "difference" ? sumTimes("width") + selfTime : frame[viewMode];
  }
  for (const frame of layout) {
    let start = frame.start;
    for (const callee of calleesByFrame.get(frame) ?? []) {
      callee.start = start;
      start += callee.width;
    }
  }
  return layout;
}

export function matchesFrameOrAncestor(
  frame: PositionedFrame | undefined,
  matches: (frame: PositionedFrame) => boolean,
): boolean {
  return frame !== undefined && (matches(frame) || matchesFrameOrAncestor(frame.parent, matches));
}

/** Sums the inclusive time of the matching frames. Recursive calls are counted once. */
export function sumInclusiveTime(
  layout: readonly PositionedFrame[],
  matches: (frame: PositionedFrame) => boolean,
): Pick<FlameFrame, "base" | "version"> {
  const outermostFrames = layout.filter((frame) => matches(frame) && !matchesFrameOrAncestor(frame.parent, matches));
  const sumTimes = (side: "base" | "version"): number => outermostFrames.reduce((sum, frame) => sum + frame[side], 0);
  return { base: sumTimes("base"), version: sumTimes("version") };
}
