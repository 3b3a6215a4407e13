import { Fragment, type ReactNode } from "react";
import type { VersionView } from "@/lib/api/schemas/series";
import type { PatchPair } from "@/lib/diff/schemas";
import { describePatchPair } from "@/lib/presentation/review";
import { formatPatchTitle, formatVersionName } from "@/lib/presentation/summaries";
import { DiffExcerpt } from "../diff/diff-excerpt";
import { Collapsible } from "../ui/collapsible";
import { ColumnHeaders } from "../ui/column-headers";
import { Link } from "../ui/link";
import { ScrollArea } from "../ui/scroll-area";

const MAX_EXPANDED_PAIRS = 3;
const MAX_EXPANDED_MESSAGE_LINES = 12;

interface Props {
  pairs: PatchPair[];
  before: VersionView;
  after: VersionView;
  /** URL of the page that compares the two versions, ending in `?` or `&`. */
  href: string;
}

function PatchTitles({ version, numbers }: { version: VersionView; numbers: number[] }): ReactNode {
  if (numbers.length === 0) return "–";
  return numbers.map((number) => <div key={number}>{formatPatchTitle(version, number)}</div>);
}

export function PatchPairTable({ pairs, before, after, href }: Props): ReactNode {
  return (
    <ScrollArea label="Patches of both versions" className="box">
      <table className="grid-table">
        <thead>
          <ColumnHeaders
            names={[formatVersionName(before), formatVersionName(after), "What changed"]}
            className="not-last:w-[36%]"
          />
        </thead>
        <tbody>
          {pairs.map((pair) => (
            <Fragment key={`${pair.before} ${pair.after}`}>
              <tr>
                <td>
                  <PatchTitles version={before} numbers={pair.before} />
                </td>
                <td>
                  <PatchTitles version={after} numbers={pair.after} />
                </td>
                <td>
                  {pair.code === "changed" || pair.code === "added" ? (
                    <Link href={`${href}patch=${pair.after[0]}`}>{describePatchPair(pair)}</Link>
                  ) : (
                    describePatchPair(pair)
                  )}
                </td>
              </tr>
              {pair.message.length > 0 && (
                <tr className="border-t-0">
                  <td colSpan={3} className="pt-0">
                    <Collapsible
                      label="Commit message"
                      isOpen={pairs.length <= MAX_EXPANDED_PAIRS && pair.message.length <= MAX_EXPANDED_MESSAGE_LINES}
                      className="max-w-3xl"
                    >
                      <DiffExcerpt lines={pair.message} label="Changes to the commit message" />
                    </Collapsible>
                  </td>
                </tr>
              )}
            </Fragment>
          ))}
        </tbody>
      </table>
    </ScrollArea>
  );
}
