import { tzdbVersion } from "daily-quota";
import { useState } from "preact/hooks";
import type { Draft } from "../data/draft.js";
import type { Count, Workspace } from "../data/workspace.js";
import { Editor } from "./editor.js";
import { Notices } from "./notices.js";
import { Overview } from "./overview.js";
import { Sources } from "./sources.js";

export function Page({ workspace, count }: { workspace: Workspace; count: Count }) {
  const [draft, setDraft] = useState<Draft>();
  const { hasUnsavedEdits } = workspace;
  return (
    <>
      <header class="masthead">
        <img src="./icon.svg" alt="" width="32" height="32" />
        <h1>Daily quotas</h1>
        <span role="status">{hasUnsavedEdits && "Edits not downloaded yet"}</span>
        {hasUnsavedEdits && (
          <button type="button" class="quiet" onClick={() => workspace.discardEdits()}>
            Discard edits
          </button>
        )}
        <button
          type="button"
          class={hasUnsavedEdits ? "primary" : ""}
          onClick={() => download(workspace.save())}
        >
          Download
        </button>
      </header>
      <main>
        <Sources workspace={workspace} />
        <Notices workspace={workspace} count={count} />
        <Overview workspace={workspace} count={count} onDraft={setDraft} />
        {draft && (
          <Editor workspace={workspace} initial={draft} onClose={() => setDraft(undefined)} />
        )}
      </main>
      <footer class="colophon">
        Counted in this browser, with the time zone rules of tzdb {tzdbVersion}.
      </footer>
    </>
  );
}

function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
