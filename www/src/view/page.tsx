import { tzdbVersion } from "daily-quota";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Draft } from "../data/draft.js";
import type { Workspace } from "../data/workspace.js";
import { Editor } from "./editor.js";
import { Notices } from "./notices.js";
import { Overview } from "./overview.js";

interface Props {
  workspace: Workspace;
  /** The words for edits that are only in the page. */
  unsaved: string;
  /** The button that keeps them. */
  keep: ComponentChildren;
  alerts: ComponentChildren;
  /** Where the page's files come from. */
  children: ComponentChildren;
  isBusy?: boolean;
}

export function Page({ workspace, unsaved, keep, alerts, children, isBusy = false }: Props) {
  const { edits, opened } = workspace;
  const [editing, setEditing] = useState<{ draft: Draft; opened: number }>();
  const [touched, setTouched] = useState<{ key: string }>();
  const [onDraft] = useState(
    () => (draft: Draft) => setEditing({ draft, opened: workspace.opened }),
  );
  return (
    <>
      <Top>
        <div class="masthead">
          <img src="./icon.svg" alt="" width="32" height="32" />
          <h1>Daily quotas</h1>
          <span role="status">{edits.areUnsaved && unsaved}</span>
          <fieldset disabled={isBusy}>
            {edits.canUndo && (
              <button
                type="button"
                class="quiet"
                onClick={() => workspace.change(() => edits.undo())}
              >
                Undo
              </button>
            )}
            {edits.areUnsaved && (
              <button
                type="button"
                class="quiet"
                onClick={() => workspace.change(() => edits.discard())}
              >
                Discard edits
              </button>
            )}
          </fieldset>
          {keep}
        </div>
        <div class="alerts">{alerts}</div>
      </Top>
      <main inert={isBusy}>
        {children}
        <Notices workspace={workspace} />
        <Overview workspace={workspace} touched={touched} onDraft={onDraft} />
        {/* A draft belongs to the file that it was begun on. */}
        {editing?.opened === opened && (
          <Editor
            workspace={workspace}
            initial={editing.draft}
            onClose={() => setEditing(undefined)}
            onApplied={(key) => setTouched({ key })}
          />
        )}
      </main>
      <footer class="colophon">Counted with the time zone rules of tzdb {tzdbVersion}.</footer>
    </>
  );
}

/** Stays in view, so that no failure is missed. What takes the focus is scrolled clear of it. */
function Top({ children }: { children: ComponentChildren }) {
  const top = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const element = top.current as HTMLElement;
    new ResizeObserver(() => {
      document.documentElement.style.scrollPaddingTop = `${element.offsetHeight + 8}px`;
    }).observe(element);
  }, []);
  return (
    <header class="top" ref={top}>
      {children}
    </header>
  );
}
