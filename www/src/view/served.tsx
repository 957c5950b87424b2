import type { ServedWorkspace } from "../data/served.js";
import { download } from "./download.js";
import { Failure } from "./notices.js";
import { Page } from "./page.js";

export function ServedPage({ workspace }: { workspace: ServedWorkspace }) {
  const { edits, files, count, saveFault } = workspace;
  const { areUnsaved } = edits;
  const rescue = areUnsaved && (
    <button type="button" onClick={() => download(edits)}>
      Download my edits
    </button>
  );
  const keep = (
    <button
      type="button"
      class={areUnsaved ? "primary" : ""}
      aria-disabled={!areUnsaved}
      onClick={() => workspace.save()}
    >
      {areUnsaved ? "Save" : "Nothing to save"}
    </button>
  );
  const alerts = (
    <>
      <Failure workspace={workspace}>{count.status === "failed" && !saveFault && rescue}</Failure>
      {saveFault && areUnsaved && (
        <div class="notice failed" role="alert">
          <strong>Not saved.</strong> Your edits are still here.
          <samp>{saveFault}</samp>
          {rescue}
        </div>
      )}
      {workspace.isBehind && areUnsaved && (
        <div class="notice caution" role="alert">
          <span>
            <strong>The file has changed since you began to edit.</strong> Nothing was overwritten.
            The page still shows the old file with your edits.
          </span>
          <button type="button" onClick={() => workspace.catchUp()}>
            Apply my edits to the new file
          </button>
        </div>
      )}
    </>
  );
  const isNew = files?.organization.revision === "none";
  return (
    <Page
      {...{ workspace, keep, alerts }}
      unsaved="Edits not saved yet"
      isBusy={workspace.isSaving}
    >
      {files && (
        <dl class="origins">
          <div>
            <dt>Organization file{isNew && ", which Save creates"}</dt>
            <dd>{files.organization.name}</dd>
          </div>
          <div>
            <dt>Usage{count.status === "counted" && workspace.moment === undefined && ", live"}</dt>
            <dd>{files.source}</dd>
          </div>
          {files.lineages && (
            <div>
              <dt>Key lineages</dt>
              <dd>{files.lineages.name}</dd>
            </div>
          )}
        </dl>
      )}
    </Page>
  );
}
