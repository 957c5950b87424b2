import * as charts from "chart.js";
import { wallClock } from "daily-quota";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Standing } from "../data/quotas.js";
import { compact, dateOf, grouped } from "./format.js";

const { Chart, BarController, BarElement, LineController, LineElement, PointElement } = charts;
Chart.register(BarController, BarElement, LineController, LineElement, PointElement);
Chart.register(charts.CategoryScale, charts.LinearScale, charts.Tooltip);

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

const colour = (name: string) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** The last days against the limit. It is drawn once it is near the screen. */
export function HistoryChart({ standing }: { standing: Standing }) {
  const { days } = standing;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [chart, setChart] = useState<charts.Chart>();

  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    const draw = () => {
      observer.disconnect();
      Chart.getChart(element)?.destroy();
      setChart(createChart(element));
    };
    const onSeen: IntersectionObserverCallback = (seen) => seen.at(-1)?.isIntersecting && draw();
    const observer = new IntersectionObserver(onSeen, { rootMargin: "200px" });
    observer.observe(element);
    const redraw = () => observer.observe(element);
    darkScheme.addEventListener("change", redraw);
    return () => {
      observer.disconnect();
      darkScheme.removeEventListener("change", redraw);
      Chart.getChart(element)?.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    if (chart) fill(chart, standing);
  }, [chart, standing]);

  const stopped = days.filter((day) => day.spent).length;
  const busiest = Math.max(...days.map(({ count }) => Number(count)));
  return (
    <figure class="chart">
      <figcaption>
        This limit would have stopped <strong>{stopped}</strong> of the last {days.length} days
      </figcaption>
      <div>
        <canvas ref={canvas} role="img" aria-label={`Tokens a day, at most ${compact(busiest)}`} />
      </div>
    </figure>
  );
}

function createChart(canvas: HTMLCanvasElement): charts.Chart {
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
        { label: "Tokens", data: [], borderRadius: 2, categoryPercentage: 0.85 },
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
          ticks: { ...ticks, maxTicksLimit: 4, callback: (value) => compact(Number(value)) },
        },
      },
      plugins: {
        tooltip: {
          displayColors: false,
          callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${grouped(raw as number)}` },
        },
      },
    },
  });
}

function fill(chart: charts.Chart, { days, entry: { limit, timeZone } }: Standing): void {
  const [line, bars] = chart.data.datasets as [charts.ChartDataset, charts.ChartDataset];
  const [over, under] = [colour("spent-mark"), colour("bar")];
  chart.data.labels = days.map(({ dayStart }) => dateOf(wallClock(dayStart, timeZone)));
  line.data = days.map(() => limit);
  bars.data = days.map(({ count }) => Number(count));
  bars.backgroundColor = days.map((day) => (day.spent ? over : under));
  chart.update();
}
