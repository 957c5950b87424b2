import type { Draft } from "../data/draft.js";
import { DEFAULTS } from "../data/fields.js";
import { ownerOf, stateOf } from "../data/groups.js";
import type { Count, Workspace } from "../data/workspace.js";
import { HistoryChart } from "./chart.js";
import { viewerTime } from "./format.js";
import { Badge, Figures } from "./standing.js";

interface Props {
  workspace: Workspace;
  draft: Draft;
  /** Undefined while a field is not valid. */
  count: Count | undefined;
  error: string | undefined;
}

export function Preview(props: Props) {
  const { moment } = props.workspace;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll to it
    <section class="preview" aria-label="Preview" tabIndex={0}>
      {moment !== undefined && (
        <p class="notice caution">
          <span>
            <strong>This is not now.</strong> "Preview at" is on: {viewerTime(moment, "dated")}{" "}
            {DEFAULTS.timeZone}.
          </span>
          <button type="reset" form="moment">
            Show it now
          </button>
        </p>
      )}
      <Outcome {...props} />
    </section>
  );
}

function Outcome({ workspace, draft: { action }, count, error }: Props) {
  if (error) return <p class="error">{error}</p>;
  if (!count) return <p class="hint">The preview shows once every field is valid.</p>;
  if (count.status === "failed") return <p class="error">Check failed: {count.causes.join(" ")}</p>;
  const { standings = [], faults = [], failure } = count.status === "counted" ? count.survey : {};
  const [[standing], [fault]] = [standings, faults];
  if (fault) return <p class="error">Check failed: {workspace.describe(fault)}</p>;
  if (!standing) return <p class="hint">There is no preview until the records can be counted.</p>;

  const { entry } = standing;
  const { lineage } = ownerOf({ ...entry, leaf: entry }, workspace.lineages?.value);
  return (
    <>
      {failure && <p class="error">Every check still fails: {workspace.describe(failure)}</p>}
      <h3>
        {action === "remove" ? "As it stands" : "After this change"}{" "}
        <Badge state={stateOf({ standing, fault })} entry={entry} />
      </h3>
      <Figures standing={standing} lineage={lineage} />
      <HistoryChart standing={standing} />
      {action !== "remove" && entry.refusal && (
        <figure class="refusal">
          <figcaption>{entry.spent ? "A" : "Once it is spent, a"} launch is told</figcaption>
          <blockquote>{entry.refusal}</blockquote>
        </figure>
      )}
    </>
  );
}
