import { LIMITS } from "@/lib/config/limits";
import type { FlameFrame } from "@/lib/runner-protocol/reports";

type ComparisonSide = "base" | "version";

interface CallNode extends Record<ComparisonSide, number> {
  callees: Map<string, CallNode>;
}

const createCallNode = (): CallNode => ({ base: 0, version: 0, callees: new Map() });
const getFrameWeight = ({ base, version }: Record<ComparisonSide, number>): number => Math.max(base, version);
// perf itself stops at 127 frames.
const MAX_STACK_DEPTH = 200;

/** The stacks of a base and a version, merged. */
export class CallTree {
  readonly #root = createCallNode();

  /** Each line of `foldedStacks` is a count, a space, and tab-separated function names, outermost first. */
  addFoldedStacks(side: ComparisonSide, foldedStacks: string, millisecondsPerCount: number): void {
    for (const [, count, stack = ""] of foldedStacks.matchAll(/^(\d{1,9}) (.+)$/gm)) {
      const weight = Number(count) * millisecondsPerCount;
      let node = this.#root;
      node[side] += weight;
      for (const name of stack.split("\t", MAX_STACK_DEPTH)) {
        const callee = node.callees.get(name) ?? createCallNode();
        node.callees.set(name, callee);
        node = callee;
        node[side] += weight;
      }
    }
  }

  /** Beyond `LIMITS.flameFrames`, the frames with the least time are omitted. Their callers still include that time. */
  toFrames(): FlameFrame[] {
    const frames: FlameFrame[] = [];
    const roundToMicroseconds = (milliseconds: number): number => Math.round(milliseconds * 1000) / 1000;
    const appendFrames = (name: string, { base, version, callees }: CallNode, depth: number): void => {
      frames.push({
        name: name.slice(0, 200),
        depth,
        base: roundToMicroseconds(base),
        version: roundToMicroseconds(version),
      });
      for (const [calleeName, callee] of [...callees].sort(([a], [b]) => (a < b ? -1 : 1)))
        appendFrames(calleeName, callee, depth + 1);
    };
    appendFrames("all", this.#root, 0);
    const cutoffWeight = frames.map(getFrameWeight).sort((a, b) => b - a)[LIMITS.flameFrames] ?? -1;
    return frames.filter((frame) => getFrameWeight(frame) > cutoffWeight);
  }
}
