import type { ReactNode } from "react";
import { getResultHref, getSeriesHref } from "@/lib/api/page-urls";
import type { SeriesEffectView } from "@/lib/api/schemas/dashboard";
import { formatConfidenceInterval, formatValueChange } from "@/lib/presentation/benchmarks";
import { ColumnHeaders } from "../ui/column-headers";
import { Link } from "../ui/link";
import { ScrollArea } from "../ui/scroll-area";
import { StatusText } from "../ui/status-text";

function EffectTable({ effects, label }: { effects: SeriesEffectView[]; label: string }): ReactNode {
  return (
    <ScrollArea label={label} className="box">
      <table className="grid-table">
        <thead>
          <ColumnHeaders
            names={["Open series", "Version", "Against its base", "Interval of the gain", "Base → version", "Machine"]}
            className="whitespace-nowrap"
          />
        </thead>
        <tbody>
          {effects.map((effect) => (
            <tr key={effect.series}>
              <th scope="row" className="min-w-48 wrap-anywhere">
                <Link href={getSeriesHref(effect.series)} data-stop="line">
                  {effect.title}
                </Link>
              </th>
              <td>
                {effect.version} {!effect.isNewest && <span className="text-muted">(not the newest)</span>}
              </td>
              <td>
                <StatusText summary={effect.summary} href={getResultHref(effect.series, effect)} />
              </td>
              {effect.verdict === "error" ? (
                <td colSpan={2} className="text-muted wrap-anywhere">
                  {effect.message?.split("\n", 1)}
                </td>
              ) : (
                <>
                  <td className="whitespace-nowrap">{formatConfidenceInterval(effect)}</td>
                  <td className="whitespace-nowrap">{formatValueChange(effect)}</td>
                </>
              )}
              <td>{effect.host}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollArea>
  );
}

/** Renders one table per distinct definition of the benchmark. */
export function EffectTables({ effects }: { effects: SeriesEffectView[] }): ReactNode {
  const groups = [...Map.groupBy(effects, ({ definition }) => definition)];
  return (
    <>
      {groups.length > 1 && (
        <p className="text-muted">
          These series use the same name for different benchmark definitions. Each definition has its own table.
        </p>
      )}
      {groups.map(([definition, group], index) => (
        <EffectTable
          key={definition}
          effects={group}
          label={index === 0 ? "Open series" : `Open series ${index + 1}`}
        />
      ))}
    </>
  );
}
