import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Draft, draftOf } from "../data/draft.js";
import { typedOf } from "../data/fields.js";
import { groupsOf, keyOf, type Row, rowsOf, type State, stateOf } from "../data/groups.js";
import { FIRST_CARDS, type Workspace } from "../data/workspace.js";
import { Cards } from "./card.js";
import { STATE_WORDS } from "./format.js";
import { Moment } from "./moment.js";
import { Overall } from "./overall.js";

interface Props {
  workspace: Workspace;
  /** The card of the last edit. It is shown whatever the search, and takes the focus. */
  touched: { key: string } | undefined;
  onDraft(draft: Draft): void;
}

/** Every quota and budget by owner, the nearest to its limit first. */
export function Overview({ workspace, touched, onDraft }: Props) {
  const section = useRef<HTMLElement>(null);
  const [search, setSearch] = useState({ text: "", after: touched });
  const [most, setMost] = useState(FIRST_CARDS);
  const { count, edits } = workspace;
  const rows = rowsOf(workspace);

  const isPinned = (row: Row) => search.after !== touched && keyOf(row.quota) === touched?.key;
  const wanted = search.text.trim().toLowerCase();
  let found = 0;
  const isShown = (row: Row) =>
    (namesOf(row).some((name) => name.toLowerCase().includes(wanted)) && ++found <= most) ||
    isPinned(row);
  const groups = groupsOf(rows)
    .map((group) => ({ ...group, rows: group.rows.filter(isShown) }))
    .filter((group) => group.rows.length > 0);

  const shown =
    rows.length > FIRST_CARDS ? groups.flatMap((it) => it.rows.map((row) => row.quota)) : [];
  useLayoutEffect(() => {
    if (shown.length === 0) return;
    // A search changes the list at every keystroke.
    const timer = setTimeout(() => workspace.chart(shown), 150);
    return () => clearTimeout(timer);
  }, [shown.map(keyOf).sort().join()]);

  useLayoutEffect(() => {
    if (!touched) return;
    const cards = [...(section.current?.querySelectorAll("article") ?? [])];
    const card = cards.find(({ dataset }) => dataset.key === touched.key);
    const target = card?.querySelector("button") ?? section.current?.querySelector("h2");
    if (!card?.contains(document.activeElement)) target?.focus();
    card?.scrollIntoView({ block: "nearest" });
  }, [touched]);

  const account = String(edits.settings?.launch?.account?.name ?? "");
  const isCovered = rows.some(({ quota }) => quota.scope === "account" && quota.id === account);
  const overall = count.status === "counted" && rows.length === 0 && count.survey.overall;
  return (
    <section class="overview" aria-labelledby="quotas-title" ref={section}>
      <header>
        <h2 id="quotas-title" tabIndex={-1}>
          {workspace.moment === undefined ? "Today" : "At that moment"}
        </h2>
        <Tallies rows={rows} />
        <div>
          <button
            type="button"
            onClick={() => onDraft({ ...draftOf("add"), id: isCovered ? "" : account })}
          >
            Add a quota
          </button>
          <button type="button" onClick={() => onDraft({ ...draftOf("add"), scope: "budget" })}>
            Add a budget
          </button>
        </div>
      </header>
      <div class="tools">
        <input
          type="search"
          aria-label="Find a quota"
          placeholder="Find a name or key"
          onInput={({ currentTarget }) => setSearch({ text: currentTarget.value, after: touched })}
        />
        <Moment workspace={workspace} />
      </div>
      {overall && <Overall overall={overall} onDraft={onDraft} />}
      {groups.map((group) => (
        <Cards key={group.owner} group={group} onDraft={onDraft} />
      ))}
      {found > most && (
        <button type="button" onClick={() => setMost(most + FIRST_CARDS)}>
          Show more of the {found} quotas
        </button>
      )}
      {groups.length === 0 && (rows.length > 0 || overall) && (
        <p class="empty">{rows.length > 0 ? "No quota has that name." : "No quota is set yet."}</p>
      )}
      <p class="caveat">
        A count is this stack's own use of the account. Use elsewhere is not in it.
      </p>
    </section>
  );
}

function namesOf({ quota, lineage = [] }: Row): string[] {
  return [quota.id, ...lineage, quota.scope === "budget" ? typedOf(quota.leaf).ownerId : ""];
}

function Tallies({ rows }: { rows: Row[] }) {
  const byState = Map.groupBy(rows, stateOf);
  const states = (Object.keys(STATE_WORDS) as State[]).filter((state) => byState.has(state));
  const wordsOf = (state: State) =>
    ({ failed: "failed", warning: "near the limit" })[state as string] ?? state;
  return (
    <ul class="tallies">
      {states.map((state) => (
        <li key={state} class={`badge ${state}`}>
          {byState.get(state)?.length} {wordsOf(state)}
        </li>
      ))}
    </ul>
  );
}
