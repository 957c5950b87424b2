import type { Settings } from "daily-quota";
import { documentOf, findQuota } from "daily-quota/host";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Action, type Draft, type Outcome, outcomeOf } from "../data/draft.js";
import { standingsOf, type Usage } from "../data/quotas.js";
import type { Workspace } from "../data/workspace.js";
import { HistoryChart } from "./chart.js";
import { Fields } from "./fields.js";
import { Badge, Figures } from "./standing.js";

const WORDS: Record<Action, [verb: string, effect: string]> = {
  add: ["Add", "It counts from now, unless it takes over from a quota on the same agent's keys."],
  edit: ["Change", "The quota keeps what it has counted."],
  move: ["Move", "Within one agent's keys it keeps its count. Anywhere else it counts from now."],
  reset: ["Reset", "Its count starts again from now."],
  remove: ["Remove", "This quota will no longer stop any launch."],
};

interface Props {
  workspace: Workspace;
  initial: Draft;
  onClose(): void;
}

export function Editor({ workspace, initial, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [{ draft, outcome }, setState] = useState<{ draft: Draft; outcome: Outcome }>({
    draft: initial,
    outcome: { errors: {} },
  });
  const tryOut = (next: Draft) => outcomeOf(next, workspace.settings, workspace.lineages?.value);
  const change = async (next: Draft) => setState({ draft: next, outcome: await tryOut(next) });

  useLayoutEffect(() => {
    dialog.current?.showModal();
    change(initial);
  }, []);

  const apply = async (event: Event) => {
    event.preventDefault();
    // Written afresh, so that a reset takes this moment and not the preview's.
    const { settings } = await tryOut(draft);
    if (!settings) return;
    dialog.current?.close();
    workspace.edit(settings);
  };

  const [verb, effect] = WORDS[draft.action];
  return (
    <dialog ref={dialog} onClose={onClose} aria-labelledby="editor-title">
      <form onSubmit={apply}>
        <header>
          <h2 id="editor-title">
            {verb} {draft.from ? "the quota on " : "a quota"}
            <bdi>{draft.from?.id}</bdi>
          </h2>
          <p>{effect}</p>
        </header>
        <Fields
          draft={draft}
          errors={outcome.errors}
          onChange={(fields) => change({ ...draft, ...fields })}
        />
        <section class="preview" aria-label="Preview">
          {outcome.errors.whole ? (
            <p class="error">{outcome.errors.whole}</p>
          ) : (
            <Preview
              draft={draft}
              settings={draft.action === "remove" ? workspace.settings : outcome.settings}
              usage={workspace.usage}
            />
          )}
        </section>
        <footer>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={!outcome.settings}>
            {verb} quota
          </button>
        </footer>
      </form>
    </dialog>
  );
}

interface PreviewProps {
  draft: Draft;
  settings: Settings | undefined;
  usage: Usage | undefined;
}

function Preview({ draft: { action, scope, id }, settings, usage }: PreviewProps) {
  const quota =
    settings && (findQuota(settings, scope, id) ?? findQuota(settings, scope, id.trim()));
  if (!usage) return <p class="hint">There is no preview until the records can be counted.</p>;
  if (!quota) return <p class="hint">The preview shows once every field is valid.</p>;
  try {
    // Counting this quota alone keeps each keystroke quick, however many others there are.
    const [standing] = standingsOf(documentOf([quota]), usage);
    if (!standing) return null;
    const refusal = action !== "remove" && standing.entry.refusal;
    return (
      <>
        <h3>
          {action === "remove" ? "As it stands" : "After this change"}{" "}
          <Badge state={standing.state} />
        </h3>
        <Figures standing={standing} />
        <HistoryChart standing={standing} />
        {refusal && (
          <figure class="refusal">
            <figcaption>
              {standing.entry.spent ? "A" : "Once it is spent, a"} launch is told
            </figcaption>
            <blockquote>{refusal}</blockquote>
          </figure>
        )}
      </>
    );
  } catch (error) {
    return <p class="error">Check failed: {(error as Error).message}</p>;
  }
}
