import type { Count, Workspace } from "../data/workspace.js";

const NEEDS = {
  records: "Open your usage records, or a Claude Code folder, to see the counts.",
  lineages: "Open your key lineages to see the counts. Model-key quotas need them.",
};

/** Whatever stands between the operator and a count that can be trusted. */
export function Notices({ workspace, count }: { workspace: Workspace; count: Count }) {
  const { progress, settings, faults } = workspace;
  const checks = settings.plugins?.["limit-check"];
  const isEnabled = Array.isArray(checks) && checks.includes("daily-quota");
  return (
    <>
      {(workspace.isSample("organization") || workspace.isSample("records")) && (
        <p class="notice">
          <strong>Sample data.</strong> Choose your own files above, or drop them on the page.
          Nothing leaves this browser.
        </p>
      )}
      {progress && (
        <label class="notice">
          Reading {progress.name}… <progress value={progress.share} />
        </label>
      )}
      {count.status === "failed" && (
        <div class="notice failed" role="alert">
          <strong>Check failed.</strong> No count is shown until this is mended.
          {count.causes.map((cause) => (
            <samp key={cause}>{cause}</samp>
          ))}
          {faults.size > 0 && (
            <button type="button" onClick={() => workspace.dismissFaults()}>
              Go back to what was open
            </button>
          )}
        </div>
      )}
      {count.status === "waiting" && count.needs !== "reading" && (
        <p class="notice">{NEEDS[count.needs]}</p>
      )}
      {count.status !== "failed" && !isEnabled && (
        <p class="notice failed">
          <strong>Not enforced.</strong> This file does not have "daily-quota" in its "limit-check"
          plug-ins.
        </p>
      )}
    </>
  );
}
