import { findQuota, quotasOf } from "daily-quota/host";
import { useState } from "preact/hooks";
import { type Draft, draftOf } from "../data/draft.js";
import { type Standing, type State, shareOf } from "../data/quotas.js";
import type { Count, Workspace } from "../data/workspace.js";
import { Card } from "./card.js";
import { STATE_WORDS } from "./format.js";

/** More cards than this wait for a search or a click, so that a large file opens at once. */
const FIRST_CARDS = 100;

const urgency = (standing: Standing | undefined) =>
  !standing || standing.state === "orphaned" ? -1 : shareOf(standing.entry);

interface Props {
  workspace: Workspace;
  count: Count;
  onDraft(draft: Draft): void;
}

/** Every quota, the nearest to its limit first. */
export function Overview({ workspace, count, onDraft }: Props) {
  const [search, setSearch] = useState("");
  const [most, setMost] = useState(FIRST_CARDS);
  const standings = count.status === "ok" ? count.standings : [];
  const all = quotasOf(workspace.settings).map((quota, at) => ({ quota, standing: standings[at] }));
  const account = String(workspace.settings.launch?.account?.name ?? "");
  const uncovered = findQuota(workspace.settings, "account", account) ? "" : account;
  const shown = all
    .filter(({ quota }) => quota.id.toLowerCase().includes(search.toLowerCase()))
    .sort((a, b) => urgency(b.standing) - urgency(a.standing));

  return (
    <section class="overview" aria-labelledby="quotas-title">
      <header>
        <h2 id="quotas-title">{workspace.moment === undefined ? "Today" : "At that moment"}</h2>
        <ul class="tallies">
          {(Object.keys(STATE_WORDS) as State[]).map((state) => {
            const { length } = standings.filter((standing) => standing.state === state);
            return (
              length > 0 && (
                <li key={state} class={`badge ${state}`}>
                  {length} {STATE_WORDS[state].toLowerCase()}
                </li>
              )
            );
          })}
        </ul>
        <Moment workspace={workspace} />
        <input
          type="search"
          aria-label="Find a quota"
          placeholder="Find a quota"
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
        <button type="button" onClick={() => onDraft({ ...draftOf("add"), id: uncovered })}>
          Add a quota
        </button>
      </header>
      <p class="caveat">
        A count is this stack's own use of the account. Use elsewhere is not in it.
      </p>
      {shown.slice(0, most).map(({ quota, standing }) => (
        <Card
          key={`${quota.scope} ${quota.id}`}
          quota={quota}
          standing={standing}
          onAction={(action, from) => onDraft(draftOf(action, from))}
        />
      ))}
      {shown.length > most && (
        <button type="button" onClick={() => setMost(most + FIRST_CARDS)}>
          Show more of the {shown.length} quotas
        </button>
      )}
      {shown.length === 0 && (
        <p class="empty">{search ? "No quota has that name." : "No quota is set yet."}</p>
      )}
    </section>
  );
}

function Moment({ workspace }: { workspace: Workspace }) {
  const preview = ({ value }: HTMLInputElement) =>
    workspace.preview(value ? new Date(value).getTime() : undefined);
  return (
    <form
      class="moment"
      onReset={() => workspace.preview(undefined)}
      onSubmit={(event) => event.preventDefault()}
    >
      <label>
        Preview at
        <input
          type="datetime-local"
          max="9998-12-31T23:59"
          onInput={({ currentTarget }) => preview(currentTarget)}
        />
      </label>
      {workspace.moment !== undefined && <button type="reset">Back to now</button>}
    </form>
  );
}
