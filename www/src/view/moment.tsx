import { useLayoutEffect, useRef } from "preact/hooks";
import { DEFAULTS } from "../data/fields.js";
import type { Workspace } from "../data/workspace.js";

export function Moment({ workspace }: { workspace: Workspace }) {
  const input = useRef<HTMLInputElement>(null);
  const { moment } = workspace;
  // The command's `--now` is a moment that nobody has typed.
  useLayoutEffect(() => {
    if (moment === undefined || !input.current || input.current.value) return;
    const offset = new Date(moment).getTimezoneOffset() * 60_000;
    input.current.value = new Date(moment - offset).toISOString().slice(0, 16);
  }, [moment]);
  const preview = (value?: string) =>
    workspace.change(() => {
      workspace.moment = value ? new Date(value).getTime() : undefined;
    });
  return (
    <form
      id="moment"
      class="moment"
      onReset={() => preview()}
      onSubmit={(event) => event.preventDefault()}
    >
      <label>
        <span>
          Preview at <small>{DEFAULTS.timeZone}</small>
        </span>
        <input
          ref={input}
          type="datetime-local"
          max="9998-12-31T23:59"
          onInput={({ currentTarget }) => preview(currentTarget.value)}
        />
      </label>
      {moment !== undefined && <button type="reset">Back to now</button>}
    </form>
  );
}
