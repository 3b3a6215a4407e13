"use client";

import { type ReactNode, useEffect, useRef } from "react";
import type { ChartInstance } from "./draw-chart";
import type { Plot } from "./plot";

export function Chart({ plot }: { plot: Plot }): ReactNode {
  const canvasRef = useRef<HTMLCanvasElement>(null);
  // Serialized so that the effect compares by value: each refresh delivers the same data in new objects.
  const plotJson = JSON.stringify(plot);

  useEffect(() => {
    let chart: ChartInstance | undefined;
    let isUnmounted = false;
    const redraw = async (): Promise<void> => {
      const { drawChart } = await import("./draw-chart");
      chart?.destroy();
      if (canvasRef.current && !isUnmounted) chart = drawChart(canvasRef.current, JSON.parse(plotJson));
    };
    const darkModeQuery = matchMedia("(prefers-color-scheme: dark)");
    darkModeQuery.addEventListener("change", redraw);
    redraw();
    return () => {
      isUnmounted = true;
      darkModeQuery.removeEventListener("change", redraw);
      chart?.destroy();
    };
  }, [plotJson]);

  function saveAsPng(): void {
    const href = canvasRef.current?.toDataURL("image/png");
    Object.assign(document.createElement("a"), { href, download: `${plot.title.slice(0, 80)}.png` }).click();
  }

  return (
    <div className="box relative min-w-0 p-1">
      <div className={`relative ${plot.lines.length > 6 ? "h-112" : "h-80"}`}>
        <canvas ref={canvasRef} role="img" aria-label={plot.title} className="border-line bg-page text-muted" />
      </div>
      <button
        type="button"
        aria-label={`Save as PNG: ${plot.title}`}
        className="absolute top-2 right-3 cursor-pointer bg-page pl-2 text-link text-xs hover:underline"
        onClick={saveAsPng}
      >
        PNG
      </button>
    </div>
  );
}

export function ChartGrid({ plots }: { plots: Plot[] }): ReactNode {
  if (plots.length === 0) return null;
  return (
    <div className="grid items-start gap-4 lg:grid-cols-2">
      {plots.map((plot) => (
        <Chart key={plot.title} plot={plot} />
      ))}
    </div>
  );
}
