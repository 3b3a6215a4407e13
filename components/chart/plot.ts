export interface PlotPoint {
  /** The zero-based column index, if the x axis has `columns`. */
  x: number;
  y: number;
  low?: number;
  high?: number;
}

/** Chart contents as plain data, so that a server component can pass them to the client. */
export interface Plot {
  title: string;
  x: { label: string; columns?: string[]; isLog?: boolean };
  /** A gain axis is logarithmic, so that a loss and a gain of the same factor look equally large. */
  y: { label: string; isGain?: boolean; isLog?: boolean };
  lines: { name: string; points: PlotPoint[] }[];
  isJoined: boolean;
}

const MIN_LOG_SCALE_RATIO = 20;

export function shouldUseLogScale(values: readonly number[]): boolean {
  const min = values.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  return min > 0 && values.some((value) => value / min >= MIN_LOG_SCALE_RATIO);
}
