import type { Written } from "daily-quota/host";
import type { Action } from "../data/draft.js";
import type { Standing } from "../data/quotas.js";
import { HistoryChart } from "./chart.js";
import { Badge, Figures } from "./standing.js";

const ACTIONS = { edit: "Edit", reset: "Reset", move: "Move", remove: "Remove" };

interface Props {
  quota: Written;
  standing: Standing | undefined;
  onAction(action: Action, quota: Written): void;
}

export function Card({ quota, standing, onAction }: Props) {
  const kind = quota.scope === "key" ? "Model key" : "Account";
  return (
    <article class="card" aria-label={`${kind} ${quota.id}`}>
      <header>
        <h3>
          <bdi>{quota.id}</bdi> <small>{kind}</small>
        </h3>
        {standing ? <Badge state={standing.state} /> : <span class="badge orphaned">No count</span>}
        <div class="actions">
          {Object.entries(ACTIONS).map(([action, word]) => (
            <button
              key={action}
              type="button"
              class="quiet"
              aria-label={`${word} ${quota.id}`}
              onClick={() => onAction(action as Action, quota)}
            >
              {word}
            </button>
          ))}
        </div>
      </header>
      {standing && <Figures standing={standing} />}
      {standing && <HistoryChart standing={standing} />}
    </article>
  );
}
