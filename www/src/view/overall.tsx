// All usage, for someone who has no limit yet and must choose one.

import type { Day } from "daily-quota";
import { type Survey, suggestedLimit } from "daily-quota/survey";
import { type Draft, draftOf } from "../data/draft.js";
import { DEFAULTS } from "../data/fields.js";
import { DayChart } from "./chart.js";
import { amount, exact } from "./format.js";

const SPANS = { Today: 1, "Last 7 days": 7, "Last 30 days": 30 };

interface Props {
  overall: NonNullable<Survey["overall"]>;
  onDraft(draft: Draft): void;
}

export function Overall({ overall, onDraft }: Props) {
  // A record with no cost is an unknown turn in dollars alone.
  const isPriced = overall.usd.every(
    (it, at) => it.unknownTurns === overall.tokens[at]?.unknownTurns,
  );
  const unit = isPriced ? "usd" : "tokens";
  const limit = suggestedLimit(overall[unit].map(({ count }) => count));
  const draft: Draft = {
    ...draftOf("add"),
    scope: "budget",
    id: `day-${unit}`,
    unit,
    limit: `${limit}`,
  };
  return (
    <section class="card overall" aria-label="All usage">
      <header>
        <h3>All usage</h3>
      </header>
      <div class="figures">
        <dl>
          {Object.entries(SPANS).map(([name, days]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                {isPriced && <strong>{totalOf(overall.usd.slice(-days), "usd")}</strong>}
                {totalOf(overall.tokens.slice(-days), "tokens")} tokens
              </dd>
            </div>
          ))}
        </dl>
        {!isPriced && <p class="note">Some records have no cost, so there is no sum in dollars.</p>}
        {limit > 0 && (
          <p class="suggestion">
            <button type="button" class="primary" onClick={() => onDraft(draft)}>
              Limit it to {exact(limit, unit)} {isPriced ? "" : "tokens "}a day…
            </button>
            <small>A quarter above your busiest day.</small>
          </p>
        )}
      </div>
      {limit > 0 && (
        <DayChart
          {...{ days: overall[unit], unit, limit, timeZone: DEFAULTS.timeZone }}
          colourOf={() => "bar"}
        >
          The last 30 days, and that limit
        </DayChart>
      )}
    </section>
  );
}

function totalOf(days: Day[], unit: "tokens" | "usd"): string {
  const scale = unit === "usd" ? 1e9 : 1;
  const total = days.reduce((sum, { count }) => sum + Math.round(Number(count) * scale), 0) / scale;
  return (days.some((day) => day.unknownTurns > 0) ? "at least " : "") + amount(total, unit);
}
