import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Action, type Draft, idOf, type Outcome, outcomeOf } from "../data/draft.js";
import { keyOf } from "../data/groups.js";
import type { Count, Workspace } from "../data/workspace.js";
import { effectOf } from "./effect.js";
import { Fields } from "./fields.js";
import { nounOf } from "./format.js";
import { Preview } from "./preview.js";

const VERBS: Record<Action, string> = {
  add: "Add",
  edit: "Change",
  move: "Move",
  reset: "Reset",
  remove: "Remove",
  grant: "Top up",
};

/** What is foreseen is painted before the request that confirms it is made. */
const PAINT_MS = 30;

interface Props {
  workspace: Workspace;
  initial: Draft;
  onClose(): void;
  onApplied(key: string): void;
}

export function Editor({ workspace, initial, onClose, onApplied }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  // One moment for every preview, so that a keystroke changes no window and needs no new read.
  const [opened] = useState(Date.now);
  const [draft, setDraft] = useState(initial);
  const [outcome, setOutcome] = useState<Outcome>({ errors: {} });
  const [previewed, setCount] = useState<Count>();
  // A preview goes out of date along with the page's own counts.
  const count = previewed && workspace.count.status === "waiting" ? workspace.count : previewed;
  const named = { scope: draft.scope, id: idOf(draft) };
  const tryOut = (now: number) =>
    outcomeOf(draft, workspace.edits.documents(workspace.lineages?.value), now);

  useLayoutEffect(() => dialog.current?.showModal(), []);

  useLayoutEffect(() => {
    let isCurrent = true;
    tryOut(opened).then(async (outcome) => {
      const settings = draft.action === "remove" ? workspace.edits.settings : outcome.settings;
      const foreseen = settings && (await workspace.foresee(settings, named));
      if (!isCurrent) return;
      setOutcome(outcome);
      if (foreseen) {
        setCount(foreseen);
        await new Promise((resume) => setTimeout(resume, PAINT_MS));
        if (!isCurrent) return;
      }
      const count = settings && (await workspace.preview(settings, named));
      if (isCurrent) setCount(count);
    });
    return () => {
      isCurrent = false;
    };
  }, [draft, workspace.count]);

  const apply = async (event: Event) => {
    event.preventDefault();
    // Written afresh, so that a reset takes this moment and not the preview's.
    const now = Date.now();
    const { settings } = await tryOut(now);
    if (!settings) return;
    dialog.current?.close();
    await workspace.change(() => workspace.edits.take({ draft, now }, settings));
    onApplied(keyOf(named));
  };

  const [noun, isBudget] = [nounOf(draft.scope), draft.scope === "budget"];
  const verb = draft.action === "move" && isBudget ? "Rename" : VERBS[draft.action];
  const after = count?.status === "counted" ? count.survey.standings[0]?.entry : undefined;
  return (
    <dialog ref={dialog} onClose={onClose} aria-labelledby="editor-title">
      <form onSubmit={apply}>
        <div class="body">
          <header>
            <h2 id="editor-title">
              {verb} {draft.from ? `the ${noun} ${isBudget ? "" : "on "}` : `a ${noun}`}
              <bdi>{draft.from?.id}</bdi>
            </h2>
            <p>{effectOf(draft, workspace, opened, after)}</p>
          </header>
          <Fields
            workspace={workspace}
            draft={draft}
            errors={outcome.errors}
            onChange={(fields) => setDraft((draft) => ({ ...draft, ...fields }))}
          />
          <Preview workspace={workspace} draft={draft} count={count} error={outcome.errors.whole} />
        </div>
        <footer>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={!outcome.settings}>
            {verb} {noun}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
