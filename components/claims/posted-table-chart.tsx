"use client";

import { type ReactNode, useState } from "react";
import type { PostedTable } from "@/lib/api/schemas/performance";
import { formatCount } from "@/lib/util/text";
import { Chart } from "../chart/chart";
import { Select, type SelectOption } from "../ui/select";
import { StatusText } from "../ui/status-text";
import { type AxisColumns, buildTablePlot, getDefaultAxisColumns } from "./table-plot";

function ChartWithAxisSelectors({ table, defaultAxes }: { table: PostedTable; defaultAxes: AxisColumns }): ReactNode {
  const [axes, setAxes] = useState(defaultAxes);
  const columnOptions = table.columns.map(({ name }, index): SelectOption => [String(index), name]);
  const plot = buildTablePlot(table, axes);
  const getAxisSelectProps = (axis: keyof AxisColumns): { value: string; onChange(value: string): void } => ({
    value: String(axes[axis] ?? ""),
    onChange: (value) => setAxes({ ...axes, [axis]: value === "" ? null : Number(value) }),
  });
  return (
    <>
      <div className="flex flex-wrap gap-3">
        <Select
          label="Y axis"
          options={columnOptions.filter((_, index) => table.columns[index]?.numbers)}
          {...getAxisSelectProps("yColumn")}
        />
        <Select label="X axis" options={columnOptions} {...getAxisSelectProps("xColumn")} />
        <Select
          label="Group by"
          emptyOptionLabel="None"
          options={columnOptions}
          {...getAxisSelectProps("groupColumn")}
        />
      </div>
      {typeof plot === "string" ? <p className="text-muted">{plot}</p> : <Chart plot={plot} />}
    </>
  );
}

export function PostedTableChart({ table, isOpen }: { table: PostedTable; isOpen: boolean }): ReactNode {
  const { name, problem: parseError, columns } = table;
  const [isExpanded, setExpanded] = useState(isOpen);
  if (parseError)
    return <StatusText summary={{ tone: "warning", text: `${name} could not be parsed. ${parseError}` }} wraps />;
  const defaultAxes = getDefaultAxisColumns(table);
  const ambiguousColumnNames = columns.filter(({ isAmbiguous }) => isAmbiguous).map((column) => column.name);
  const warning = `Not parsed as numbers, because a comma or point could be a thousands or a decimal separator: ${ambiguousColumnNames.join(", ")}`;
  return (
    <details open={isExpanded} onToggle={({ currentTarget }) => setExpanded(currentTarget.open)}>
      <summary className="w-fit cursor-pointer wrap-anywhere">
        Chart {name} <span className="text-muted">({formatCount(columns[0]?.values.length ?? 0, "row")})</span>
      </summary>
      <div className="mt-2 grid gap-3">
        {ambiguousColumnNames.length > 0 && <StatusText summary={{ tone: "warning", text: warning }} wraps />}
        {!defaultAxes && <p className="text-muted">The table has no numeric column.</p>}
        {defaultAxes && isExpanded && <ChartWithAxisSelectors table={table} defaultAxes={defaultAxes} />}
      </div>
    </details>
  );
}
