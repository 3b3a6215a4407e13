import {
  Chart,
  type ChartOptions,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  LogarithmicScale,
  type Plugin,
  PointElement,
  type PointStyle,
  type Scale,
  Title,
  Tooltip,
} from "chart.js";
import { formatRatio } from "@/lib/presentation/benchmarks";
import { formatNumber } from "@/lib/presentation/summaries";
import type { Plot, PlotPoint } from "./plot";

Chart.register(LineController, LineElement, PointElement, LinearScale, LogarithmicScale, Legend, Title, Tooltip);

export type ChartInstance = Chart<"line", PlotPoint[]>;
type AxisOptions = NonNullable<NonNullable<ChartOptions<"line">["scales"]>[string]>;

const POINT_STYLES: PointStyle[] = ["circle", "rect", "triangle", "rectRot", "star"];
const LINE_COLOURS = ["#3b82f6", "#d97706", "#0d9488", "#c026d3", "#64748b", "#e11d48", "#65a30d", "#7c3aed"];
const GAIN_TICK_VALUES = [1.05, 1.1, 1.25, 1.5, 2, 3, 5, 10, 20, 50, 100, 1000];
const MAX_TICK_COUNT = 12;

const errorBarPlugin: Plugin<"line"> = {
  id: "errorBars",
  beforeDatasetDraw({ ctx, data, scales: { x, y } }, { index }) {
    const dataset = data.datasets[index];
    if (!dataset || !x || !y) return;
    ctx.save();
    ctx.strokeStyle = String(dataset.borderColor);
    ctx.lineWidth = 1.5;
    ctx.beginPath();
    for (const point of dataset.data as PlotPoint[]) {
      if (point.low === undefined || point.high === undefined) continue;
      const centre = x.getPixelForValue(point.x);
      const [low, high] = [y.getPixelForValue(point.low), y.getPixelForValue(point.high)];
      ctx.rect(centre, high, 0, low - high);
      for (const end of [low, high]) ctx.rect(centre - 5, end, 10, 0);
    }
    ctx.stroke();
    ctx.restore();
  },
};

/** Fills the background, so that an exported PNG is not transparent. */
const createBackgroundPlugin = (colour: string): Plugin<"line"> => ({
  id: "background",
  beforeDraw({ ctx, width, height }) {
    ctx.fillStyle = colour;
    ctx.fillRect(0, 0, width, height);
  },
});

function createTickSetter(values: readonly number[]): (axis: Scale) => void {
  return (axis) => Object.assign(axis, { ticks: values.map((value) => ({ value })) });
}

const truncateMiddle = (text: string, maxChars: number): string =>
  text.length <= maxChars ? text : `${text.slice(0, maxChars / 2)}…${text.slice(-maxChars / 2)}`;

function buildXAxisOptions({ x: { columns, isLog }, lines }: Plot, color: string): AxisOptions {
  if (columns) {
    const callback = (value: unknown): string => truncateMiddle(columns[Number(value)] ?? "", 26);
    const range = { min: -0.5, max: columns.length - 0.5 };
    return {
      type: "linear",
      ...range,
      afterBuildTicks: createTickSetter([...columns.keys()]),
      ticks: { color, callback },
    };
  }
  const values = [...new Set(lines.flatMap(({ points }) => points.map(({ x }) => x)))].sort((a, b) => a - b);
  const [first = 0, last = 0] = [values[0], values.at(-1)];
  const margin = isLog ? (last / first) ** 0.05 : (last - first) * 0.05 || 0.5;
  return {
    type: isLog ? "logarithmic" : "linear",
    ...(isLog ? { min: first / margin, max: last * margin } : { min: first - margin, max: last + margin }),
    ...(values.length <= MAX_TICK_COUNT && { afterBuildTicks: createTickSetter(values) }),
    ticks: { color, includeBounds: false, callback: (value) => formatNumber(Number(value)) },
  };
}

function buildYAxisOptions({ y: { isGain, isLog }, lines }: Plot, color: string, borderColor: string): AxisOptions {
  if (!isGain) {
    const ticks = { color, maxTicksLimit: 7, callback: (value: unknown): string => formatNumber(Number(value)) };
    return isLog
      ? { type: "logarithmic", grid: { color: borderColor }, ticks }
      : { type: "linear", beginAtZero: true, grace: "5%", grid: { color: borderColor }, ticks };
  }
  const intervalBounds = lines.flatMap(({ points }) => points.flatMap(({ y, low = y, high = y }) => [low, high]));
  const [min, max] = [Math.min(0.9, ...intervalBounds) / 1.05, Math.max(1.1, ...intervalBounds) * 1.05];
  const spacedGains: number[] = [];
  for (const gain of GAIN_TICK_VALUES)
    if (gain / (spacedGains.at(-1) ?? 1) > (max / min) ** 0.1) spacedGains.push(gain);
  const ticks = [...spacedGains.map((gain) => 1 / gain).reverse(), 1, ...spacedGains].filter(
    (tick) => tick >= min && tick <= max,
  );
  return {
    type: "logarithmic",
    min,
    max,
    grid: { color: ({ tick }) => (tick?.value === 1 ? color : borderColor) },
    afterBuildTicks: createTickSetter(ticks),
    ticks: { color, callback: (value) => `${Number(Number(value).toPrecision(3))}×` },
  };
}

function formatPointValue({ y, low, high }: PlotPoint, isGain = false): string {
  const format = isGain ? formatRatio : formatNumber;
  return low === undefined || high === undefined ? format(y) : `${format(y)} (${format(low)} to ${format(high)})`;
}

/** Returns a function that shifts each line's points horizontally, so that error bars do not overlap. */
function createDodgeFunction({ x: { columns, isLog }, y, lines }: Plot): (x: number, offset: number) => number {
  if (columns) return (x, offset) => x + offset * 0.4;
  const values = y.isGain ? lines.flatMap(({ points }) => points.map(({ x }) => x)) : [1];
  const [first, last] = [Math.min(...values), Math.max(...values)];
  return (x, offset) => (isLog ? x * (last / first) ** (offset * 0.08) : x + (last - first) * offset * 0.08);
}

export function drawChart(canvas: HTMLCanvasElement, plot: Plot): ChartInstance {
  const { title, x, y, lines, isJoined } = plot;
  const { color, borderColor, backgroundColor } = getComputedStyle(canvas);
  const dodgeX = createDodgeFunction(plot);
  const datasets = lines.map(({ name, points }, index) => ({
    label: truncateMiddle(name, 60),
    data: points.map((point) => ({
      ...point,
      x: dodgeX(point.x, (index + 0.5) / lines.length - 0.5),
      originalX: point.x,
    })),
    borderColor: LINE_COLOURS[index % LINE_COLOURS.length],
    backgroundColor: LINE_COLOURS[index % LINE_COLOURS.length],
    borderWidth: 1.5,
    pointStyle: POINT_STYLES[index % POINT_STYLES.length],
    pointRadius: 4,
    pointHitRadius: 10,
    showLine: isJoined,
  }));
  const buildTitleOptions = (text: string): object => ({ title: { display: text !== "", text, color } });
  return new Chart(canvas, {
    type: "line",
    data: { datasets },
    plugins: [createBackgroundPlugin(backgroundColor), errorBarPlugin],
    options: {
      animation: false,
      maintainAspectRatio: false,
      layout: { padding: 8 },
      scales: {
        x: { ...buildXAxisOptions(plot, color), ...buildTitleOptions(x.label), grid: { display: false } },
        y: { ...buildYAxisOptions(plot, color, borderColor), ...buildTitleOptions(y.label) },
      },
      plugins: {
        title: { display: true, text: truncateMiddle(title, 84), color, align: "start", padding: { bottom: 12 } },
        legend: { position: "bottom", labels: { color, usePointStyle: true, boxHeight: 7 } },
        tooltip: {
          callbacks: {
            title: ([item]) => {
              const originalX = (item?.raw as { originalX: number } | undefined)?.originalX ?? 0;
              return x.columns?.[originalX] ?? `${x.label} ${originalX}`;
            },
            label: ({ raw, dataset }) => `${dataset.label}: ${formatPointValue(raw as PlotPoint, y.isGain)}`,
          },
        },
      },
    },
  });
}
