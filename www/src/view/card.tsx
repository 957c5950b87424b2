import { useMemo } from "preact/hooks";
import { type Action, type Draft, draftOf } from "../data/draft.js";
import { EVERYONE, type Group, keyOf, type Row, stateOf } from "../data/groups.js";
import { HistoryChart } from "./chart.js";
import { KINDS } from "./format.js";
import { Badge, Figures } from "./standing.js";

const QUOTA_ACTIONS = { edit: "Edit", reset: "Reset", move: "Move", remove: "Remove" };
const BUDGET_ACTIONS = {
  edit: "Edit",
  grant: "Top up",
  reset: "Reset",
  move: "Rename",
  remove: "Remove",
};

type OnDraft = (draft: Draft) => void;

/** One owner's quota and budgets. */
export function Cards({ group, onDraft }: { group: Group; onDraft: OnDraft }) {
  const { owner, rows, binding } = group;
  const isShared = binding && binding.owner !== owner;
  const isNamed = isShared || rows.length > 1 || rows[0]?.quota.scope === "budget";
  return (
    <div class="group">
      {isNamed && (
        <p class="owner">
          <bdi>{owner}</bdi>
          {isShared && (
            <small>
              The budget <bdi>{binding.quota.id}</bdi>, on {EVERYONE.toLowerCase()}, binds first.
            </small>
          )}
        </p>
      )}
      {rows.map((row) => (
        <Card
          key={keyOf(row.quota)}
          row={row}
          binds={rows.length > 1 && row === binding}
          onDraft={onDraft}
        />
      ))}
    </div>
  );
}

interface Props {
  row: Row;
  binds: boolean;
  onDraft: OnDraft;
}

/** Most counts stand still between one look and the next, and their cards are not drawn again. */
const Card = (props: Props) => useMemo(() => card(props), [JSON.stringify(props.row), props.binds]);

function card({ row, binds, onDraft }: Props) {
  const { quota, standing, fault, lineage } = row;
  const actions = quota.scope === "budget" ? BUDGET_ACTIONS : QUOTA_ACTIONS;
  const kind = KINDS[quota.scope];
  return (
    <article
      class={fault ? "card failed" : "card"}
      aria-label={`${kind} ${quota.id}`}
      data-key={keyOf(quota)}
    >
      <header>
        <h3>
          <bdi>{quota.id}</bdi> <small>{kind}</small>
        </h3>
        <Badge state={stateOf(row)} entry={standing?.entry} />
        {binds && <span class="binds">Binds first</span>}
        <div class="actions">
          {Object.entries(actions).map(([action, word]) => (
            <button
              key={action}
              type="button"
              class="quiet"
              aria-label={`${word} ${quota.id}`}
              onClick={() => onDraft(draftOf(action as Action, quota))}
            >
              {word}
            </button>
          ))}
        </div>
      </header>
      {fault && <samp>{fault}</samp>}
      {standing && <Figures standing={standing} lineage={lineage} />}
      {standing && <HistoryChart standing={standing} />}
    </article>
  );
}
