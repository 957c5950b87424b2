import { enforcementOf } from "daily-quota/host";
import type { ComponentChildren } from "preact";
import { attempt } from "../data/attempt.js";
import type { Workspace } from "../data/workspace.js";
import { counted } from "./format.js";

const NOT_ENFORCED = {
  disabled: "The limits are switched off. `daily-quota enable` switches them on.",
  unlisted:
    'This file does not have "daily-quota" in its "limit-check" plug-ins. `daily-quota enable` adds it.',
};

/** Whatever fails a check. `children` is the way out, if there is one. */
export function Failure(props: { workspace: Workspace; children?: ComponentChildren }) {
  const { workspace, children } = props;
  const { count } = workspace;
  const { failure, faults = [] } = count.status === "counted" ? count.survey : {};
  const causes =
    count.status === "failed" ? count.causes : failure && [workspace.describe(failure)];
  if (!causes && faults.length === 0) return null;
  return (
    <div class="notice failed" role="alert">
      <strong>Check failed.</strong>{" "}
      {causes
        ? "No count is shown until this is mended."
        : `Launches are refused under ${counted(faults.length, "limit")}, marked at the top of the list.`}
      {causes?.map((cause) => (
        <samp key={cause}>{cause}</samp>
      ))}
      {children}
    </div>
  );
}

/** Whatever else stands between the operator and a count that can be trusted. */
export function Notices({ workspace: { count, edits } }: { workspace: Workspace }) {
  const enforcement = attempt(() => enforcementOf(edits.settings), "unlisted");
  return (
    <>
      {count.status === "waiting" && <p class="notice">{count.words}</p>}
      {count.status !== "failed" && edits.file.name !== "" && enforcement !== "enabled" && (
        <p class="notice failed">
          <strong>Not enforced.</strong> <Sentence text={NOT_ENFORCED[enforcement]} />
        </p>
      )}
      {edits.dropped.map(({ edit: { draft }, cause }) => (
        <p class="notice caution" key={cause}>
          <strong>
            Your edit to <bdi>{draft.from?.id ?? draft.id}</bdi> does not fit this file.
          </strong>
          <samp>{cause}</samp>
        </p>
      ))}
      {count.status === "counted" &&
        count.notices.map((notice) => (
          <p class="notice caution" key={notice}>
            <Sentence text={notice} />
          </p>
        ))}
    </>
  );
}

/** Text in which backticks mark a command. */
function Sentence({ text }: { text: string }) {
  return <>{text.split("`").map((part, at) => (at % 2 ? <code key={part}>{part}</code> : part))}</>;
}
