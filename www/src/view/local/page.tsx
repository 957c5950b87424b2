import type { LocalWorkspace } from "../../data/local/workspace.js";
import { download } from "../download.js";
import { Failure } from "../notices.js";
import { Page } from "../page.js";
import { Sources } from "./sources.js";

export function LocalPage({ workspace }: { workspace: LocalWorkspace }) {
  const { edits, faults, progress } = workspace;
  const save = () => {
    download(edits);
    workspace.change(() => edits.markSaved());
  };
  // It would save the file that was open before, perhaps the sample, under the failed one's name.
  const isOtherFile = faults.has("organization") || faults.has("unknown");
  const keep = (
    <button
      type="button"
      class={edits.areUnsaved ? "primary" : ""}
      disabled={isOtherFile}
      onClick={save}
    >
      Download
    </button>
  );
  const alerts = (
    <Failure workspace={workspace}>
      {faults.size > 0 && (
        <button type="button" onClick={() => workspace.dismissFaults()}>
          Go back to what was open
        </button>
      )}
    </Failure>
  );
  return (
    <Page {...{ workspace, keep, alerts }} unsaved="Edits not downloaded yet">
      <Sources workspace={workspace} />
      {progress && <progress value={progress.share} aria-label={`Reading ${progress.name}`} />}
      {(workspace.isSample("organization") || workspace.isSample("records")) && (
        <p class="notice">
          <strong>Sample data.</strong> Choose your own files above, or drop them on the page.
          Nothing leaves this browser.
        </p>
      )}
    </Page>
  );
}
