// A series along main. A click selects the nearest commit, and prefers a change point.
import { useMemo } from "preact/hooks";
import uPlot from "uplot";
import { Chart, type Palette } from "../components/Chart.tsx";
import { formatInteger, formatSignedPercent } from "../format.ts";
import { navigate, updateHref } from "../router.ts";
import type { HistoryPoint } from "../types.ts";
import { isFlagged } from "../verdicts.ts";

const snapPixels = 12;

const getPosition = (point: HistoryPoint) => Number(point.span?.position);
export const getCumulativePercent = (point: HistoryPoint) => 100 * (point.relativeCost - 1);

function findClickedPoint(
  plot: uPlot,
  points: HistoryPoint[],
  offsetX: number,
): HistoryPoint | undefined {
  const getDistance = (point: HistoryPoint) =>
    Math.abs(plot.valToPos(getPosition(point), "x") - offsetX);
  const changePoints = points.filter(
    (point) => isFlagged(point.verdict) && getDistance(point) <= snapPixels,
  );
  return (
    changePoints.sort((a, b) => getDistance(a) - getDistance(b))[0] ??
    points[plot.posToIdx(offsetX)]
  );
}

export function HistoryChart({
  points,
  selected,
}: {
  points: HistoryPoint[];
  selected: HistoryPoint | undefined;
}) {
  const data = useMemo((): uPlot.AlignedData => {
    const selectValues = (isIncluded: (point: HistoryPoint) => boolean) =>
      points.map((point) => (isIncluded(point) ? getCumulativePercent(point) : null));
    return [
      points.map(getPosition),
      selectValues(() => true),
      selectValues((point) => point === selected),
      selectValues(({ verdict }) => verdict === "VERDICT_SLOWER"),
      selectValues(({ verdict }) => verdict === "VERDICT_FASTER"),
    ];
  }, [points, selected]);

  const createOptions = (getColor: Palette): Omit<uPlot.Options, "width" | "height"> => {
    const createMarkers = (color: string, size: number, fill: string): uPlot.Series => ({
      stroke: color,
      paths: () => null,
      points: { show: true, size, fill, width: 2 },
    });
    const addClickListener = (plot: uPlot) => {
      plot.over.addEventListener("click", ({ clientX }) => {
        const point = findClickedPoint(
          plot,
          points,
          clientX - plot.over.getBoundingClientRect().left,
        );
        navigate(updateHref({ commit: point?.span?.commit }));
      });
    };
    return {
      cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
      scales: {
        x: { time: false, range: (_, min, max) => [min - 0.5, max + 0.5] },
        // At least ±0.1%, so that a flat series does not look noisy.
        y: {
          range: (_, min, max) =>
            uPlot.rangeNum(Math.min(min, -0.1), Math.max(max, 0.1), 0.1, true),
        },
      },
      series: [
        {},
        {
          stroke: getColor("accent"),
          width: 2,
          paths: uPlot.paths.stepped?.({ align: 1 }),
          points: { show: false },
        },
        createMarkers(getColor("ink"), 18, "transparent"),
        createMarkers(getColor("bad"), 10, getColor("bad")),
        createMarkers(getColor("good"), 10, getColor("good")),
      ],
      axes: [
        {
          size: 30,
          space: 80,
          incrs: [1, 2, 5]
            .flatMap((digit) => [1, 10, 100, 1e3, 1e4, 1e5].map((power) => digit * power))
            .sort((a, b) => a - b),
          values: (_, splits) => splits.map((split) => `#${formatInteger(split)}`),
        },
        { size: 64, values: (_, splits) => splits.map(formatSignedPercent) },
      ],
      hooks: { init: [addClickListener] },
    };
  };
  return (
    <Chart
      label="Cost along main. The change points are listed below."
      height={280}
      data={data}
      createOptions={createOptions}
    />
  );
}
