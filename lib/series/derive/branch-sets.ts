import { getReleaseNumber, getTargetBranches } from "../../mail/patch/target-branches";
import type { PatchSetPart } from "./types";

interface BranchSet {
  branch: string | null;
  parts: PatchSetPart[];
}

const getBranchSortRank = (branch: string | null): number => (branch === null ? 1000 : getReleaseNumber(branch));

/** Groups one mail's patches by target branch. The main branch comes first, then the releases, newest first. */
export function groupPartsByBranch(parts: readonly PatchSetPart[]): BranchSet[] {
  const branchesByPart = getTargetBranches(parts.map(({ patch }) => patch));
  return Array.from(new Set(branchesByPart.flat()), (branch) => ({
    branch,
    parts: parts.filter((_, index) => branchesByPart[index]?.includes(branch)),
  })).sort((left, right) => getBranchSortRank(right.branch) - getBranchSortRank(left.branch));
}
