// A uPlot chart that follows its container's width and the theme.
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { themeEvents } from "../theme.ts";

export type Palette = (name: "accent" | "bad" | "good" | "ink" | "quiet" | "rule") => string;

interface ChartProps {
  label: string;
  height: number;
  /** The chart is drawn again when this is another array. */
  data: uPlot.AlignedData;
  /** Each of the two axes is also given the theme's colours. */
  createOptions: (getColor: Palette) => Omit<uPlot.Options, "width" | "height">;
}

export function Chart({ label, height, data, createOptions }: ChartProps) {
  const containerRef = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const container = containerRef.current;
    if (!container) return;
    // A canvas cannot resolve custom properties or light-dark().
    const getColor: Palette = (name) => {
      container.style.caretColor = `var(--${name})`;
      return getComputedStyle(container).caretColor;
    };
    const createPlot = () => {
      const options = createOptions(getColor);
      const line = { stroke: getColor("rule"), width: 1 };
      const axes = options.axes?.map((axis) => ({
        stroke: getColor("quiet"),
        grid: line,
        ticks: line,
        ...axis,
      }));
      const size = { width: container.clientWidth, height };
      return new uPlot({ legend: { show: false }, ...options, axes, ...size }, data, container);
    };
    let plot = createPlot();
    const replacePlot = () => {
      plot.destroy();
      plot = createPlot();
    };
    const observer = new ResizeObserver(() => {
      if (plot.width !== container.clientWidth)
        plot.setSize({ width: container.clientWidth, height });
    });
    observer.observe(container);
    themeEvents.addEventListener("change", replacePlot);
    return () => {
      themeEvents.removeEventListener("change", replacePlot);
      observer.disconnect();
      plot.destroy();
    };
  }, [data]);
  return (
    <div
      ref={containerRef}
      class="chart"
      role="img"
      aria-label={label}
      style={{ height: `${height}px` }}
    />
  );
}
