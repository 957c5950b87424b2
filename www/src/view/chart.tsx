import * as charts from "chart.js";
import { type Day, type Entry, wallClock } from "daily-quota";
import type { Standing } from "daily-quota/survey";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { amount, compact, zoneTime } from "./format.js";

const { Chart, BarController, BarElement, LineController, LineElement, PointElement } = charts;
Chart.register(BarController, BarElement, LineController, LineElement, PointElement);
Chart.register(charts.CategoryScale, charts.LinearScale, charts.Tooltip);

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const UNITS = { tokens: "Tokens", usd: "Dollars" };

const colour = (name: string) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** A daily limit against the last days. Any other window has its own days picked out. */
export function HistoryChart({ standing: { days, entry } }: { standing: Standing }) {
  const { per, unit, limit, timeZone, windowStart } = entry;
  if (days.length === 0) return null;
  if (per === "day") {
    const colourOf = (day: Day) => (day.spent ? "spent-mark" : "bar");
    return (
      <DayChart {...{ days, unit, timeZone, limit, colourOf }}>
        This limit would have stopped <strong>{days.filter((day) => day.spent).length}</strong> of
        the last {days.length} days
      </DayChart>
    );
  }
  const colourOf = (day: Day) => (day.resetsAt > windowStart ? "accent" : "bar");
  return (
    <DayChart {...{ days, unit, timeZone, colourOf }}>
      {UNITS[unit]} a day, with {per === "hour" ? "today" : `this ${per}`} picked out
    </DayChart>
  );
}

interface Series {
  days: Day[];
  unit: Entry["unit"];
  timeZone: string;
  limit?: number;
  colourOf(day: Day): string;
}

/** It exists only while it is near the screen, so that hundreds of cards cost no more than ten. */
export function DayChart({ children, ...series }: Series & { children: ComponentChildren }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [isNear, setNear] = useState(false);
  const [isDark, setDark] = useState(darkScheme.matches);
  const { days, unit } = series;

  useLayoutEffect(() => {
    const onSeen: IntersectionObserverCallback = (seen) => setNear(!!seen.at(-1)?.isIntersecting);
    const observer = new IntersectionObserver(onSeen, { rootMargin: "200px" });
    observer.observe(canvas.current?.parentElement as Element);
    const onScheme = () => setDark(darkScheme.matches);
    darkScheme.addEventListener("change", onScheme);
    return () => {
      observer.disconnect();
      darkScheme.removeEventListener("change", onScheme);
    };
  }, []);

  useLayoutEffect(() => {
    const chart = isNear ? createChart(canvas.current as HTMLCanvasElement, unit) : undefined;
    return () => chart?.destroy();
  }, [isNear, isDark, unit]);

  useLayoutEffect(() => {
    const chart = isNear && Chart.getChart(canvas.current as HTMLCanvasElement);
    if (chart) fill(chart, series);
  }, [isNear, isDark, days]);

  const busiest = compact(Math.max(...days.map(({ count }) => Number(count))), unit);
  return (
    <figure class="chart">
      <figcaption>{children}</figcaption>
      <div>
        <canvas ref={canvas} role="img" aria-label={`${UNITS[unit]} a day, at most ${busiest}`} />
      </div>
    </figure>
  );
}

function createChart(canvas: HTMLCanvasElement, unit: Series["unit"]): charts.Chart {
  const ticks = { color: colour("muted"), font: { size: 11 }, maxRotation: 0, sampleSize: 3 };
  const line = {
    borderColor: colour("text"),
    borderWidth: 1.5,
    borderDash: [5, 4],
    pointRadius: 0,
  };
  return new Chart(canvas, {
    type: "bar",
    data: {
      datasets: [
        { type: "line", label: "Limit", data: [], pointHoverRadius: 0, ...line },
        { label: UNITS[unit], data: [], borderRadius: 2, categoryPercentage: 0.85 },
      ],
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      scales: {
        x: { grid: { display: false }, ticks: { ...ticks, maxTicksLimit: 5 } },
        y: {
          beginAtZero: true,
          border: { display: false },
          grid: { color: colour("line") },
          ticks: { ...ticks, maxTicksLimit: 4, callback: (value) => compact(Number(value), unit) },
        },
      },
      plugins: {
        tooltip: {
          displayColors: false,
          callbacks: { label: (it) => `${it.dataset.label}: ${amount(it.raw as number, unit)}` },
        },
      },
    },
  });
}

function fill(chart: charts.Chart, { days, limit, timeZone, colourOf }: Series): void {
  const [line, bars] = chart.data.datasets as [charts.ChartDataset, charts.ChartDataset];
  const colours = new Map(Array.from(new Set(days.map(colourOf)), (name) => [name, colour(name)]));
  chart.data.labels = days.map(({ dayStart }) => zoneTime(wallClock(dayStart, timeZone), "date"));
  line.data = limit === undefined ? [] : days.map(() => limit);
  bars.data = days.map(({ count }) => Number(count));
  bars.backgroundColor = days.map((day) => colours.get(colourOf(day)) as string);
  chart.update("none");
}
