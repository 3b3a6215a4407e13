import type { PostedTable } from "@/lib/api/schemas/performance";
import { type Plot, shouldUseLogScale } from "../chart/plot";

/** Indexes into the table's `columns`. */
export interface AxisColumns {
  yColumn: number;
  xColumn: number;
  groupColumn: number | null;
}

const MAX_PLOT_LINES = 12;
const MAX_PLOT_POINTS = 5000;

const getUniqueValues = (values: readonly string[]): string[] => [...new Set(values)];

/** A guess that the chart's axis labels make visible: the last numeric column against the first column that varies. */
export function getDefaultAxisColumns({ columns }: PostedTable): AxisColumns | null {
  const yColumn = columns.findLastIndex(({ numbers }) => numbers);
  const varyingColumns = [...columns.keys()].filter(
    (index) => index !== yColumn && getUniqueValues(columns[index]?.values ?? []).length > 1,
  );
  const [xColumn = yColumn === 0 ? 1 : 0, groupColumn = null] = varyingColumns;
  return yColumn < 0 ? null : { yColumn, xColumn, groupColumn };
}

/** Plots each row as a point, without averaging. Returns an error message if the table cannot be plotted. */
export function buildTablePlot({ name, columns }: PostedTable, axes: AxisColumns): Plot | string {
  const [yColumn, xColumn, groupColumn] = [axes.yColumn, axes.xColumn, axes.groupColumn].map(
    (index) => columns[index ?? -1],
  );
  if (!yColumn?.numbers || !xColumn) return "Choose a numeric column for the Y axis.";
  if (yColumn.values.length > MAX_PLOT_POINTS) return `The table has over ${MAX_PLOT_POINTS} rows, too many to chart.`;
  const categories = xColumn.numbers ? undefined : getUniqueValues(xColumn.values);
  const rows = yColumn.numbers.flatMap((y, rowIndex) => {
    const x = categories ? categories.indexOf(xColumn.values[rowIndex] ?? "") : xColumn.numbers?.[rowIndex];
    return y === null || x === null || x === undefined
      ? []
      : [{ x, y, line: groupColumn ? `${groupColumn.name} ${groupColumn.values[rowIndex]}` : yColumn.name }];
  });
  const lines = Array.from(
    Map.groupBy(rows, ({ line }) => line),
    ([name, points]) => ({ name, points: points.map(({ x, y }) => ({ x, y })) }),
  );
  if (lines.length > MAX_PLOT_LINES)
    return `${groupColumn?.name} has over ${MAX_PLOT_LINES} values. Group by another column.`;
  return {
    title: `${name}, as posted`,
    x: { label: xColumn.name, columns: categories, isLog: !categories && shouldUseLogScale(rows.map(({ x }) => x)) },
    y: { label: yColumn.name, isLog: shouldUseLogScale(rows.map(({ y }) => y)) },
    lines,
    isJoined: false,
  };
}
