import { timeZones } from "daily-quota";
import { useLayoutEffect, useRef } from "preact/hooks";
import { attempt } from "../data/attempt.js";
import { type Draft, leavesOwnAccount, type Outcome } from "../data/draft.js";
import { type Field, fieldsOf } from "../data/fields.js";
import { agentOf } from "../data/groups.js";
import type { Workspace } from "../data/workspace.js";
import { type Label, labelsOf } from "./labels.js";

// The label lets "new york" find America/New_York. One element for every render is never diffed.
const ZONES = (
  <datalist id="zones">
    {timeZones().map((zone) => (
      <option
        key={zone}
        value={zone}
        label={zone.split("/").at(-1)?.replaceAll("_", " ") ?? zone}
      />
    ))}
  </datalist>
);

const MOST_KEYS = 200;

interface Props {
  workspace: Workspace;
  draft: Draft;
  errors: Outcome["errors"];
  onChange(change: Partial<Draft>): void;
}

export function Fields({ workspace, draft, errors, onChange }: Props) {
  const labels = labelsOf(draft);
  const { action, scope, from } = draft;
  const lineages = workspace.lineages?.value;
  const isKeyMove = action === "move" && scope === "key";
  const ownKeys = (isKeyMove && from && agentOf(lineages, from.id)) || [];
  const offered = ownKeys.filter((key) => key.toLowerCase() !== from?.id.toLowerCase());
  const keyField = scope === "key" ? "id" : draft.owner === "key" && "ownerId";
  const keys = keyField ? attempt(() => lineages?.slice(0, MOST_KEYS).flat(), []) : [];
  return (
    <div class={scope === "budget" ? "fields many" : "fields"}>
      {action === "add" && scope !== "budget" && (
        <fieldset>
          <legend>Quota on</legend>
          {(["account", "key"] as const).map((it) => (
            <label key={it}>
              <input
                type="radio"
                name="scope"
                checked={scope === it}
                onChange={() => onChange({ scope: it })}
              />
              {it === "key" ? "A model key" : "An account"}
            </label>
          ))}
        </fieldset>
      )}
      {fieldsOf(draft).map((field) => (
        <Input
          key={field}
          {...labels[field]}
          field={field}
          value={draft[field]}
          list={field === "timeZone" ? "zones" : field === keyField ? "keys" : undefined}
          error={errors[field]}
          onChange={(value) => onChange({ [field]: value, ...(field === "per" && { on: "" }) })}
        />
      ))}
      {offered.length > 0 && (
        <fieldset>
          <legend>This agent's other keys</legend>
          {offered.map((key) => (
            <button key={key} type="button" onClick={() => onChange({ id: key })}>
              <code>{key}</code>
            </button>
          ))}
        </fieldset>
      )}
      {leavesOwnAccount(draft, workspace.edits.settings) && (
        <label class="agreement">
          <input
            type="checkbox"
            checked={draft.isForced}
            onChange={({ currentTarget }) => onChange({ isForced: currentTarget.checked })}
          />
          Take it off this file's own account, which then has no quota
        </label>
      )}
      <datalist id="keys">
        {keys?.map((key) => (
          <option key={key} value={key} />
        ))}
      </datalist>
      {ZONES}
    </div>
  );
}

interface InputProps extends Label {
  field: Field;
  value: string;
  list: string | undefined;
  error: string | undefined;
  onChange(value: string): void;
}

function Input({ field, label, hint, choices, isOptional, value, onChange, ...rest }: InputProps) {
  const box = useRef<HTMLDivElement>(null);
  // A field that is still empty is unfinished, and not yet wrong.
  const error = value === "" ? undefined : rest.error;
  // A browser brings the input into view, but not the error under it.
  const reveal = () => {
    if (box.current?.matches(":focus-within")) box.current.scrollIntoView({ block: "nearest" });
  };
  useLayoutEffect(reveal, [error]);
  const shared = {
    id: field,
    "aria-invalid": error !== undefined,
    "aria-describedby": `${field}-help`,
    onFocus: reveal,
    onInput: (event: Event) => onChange((event.currentTarget as HTMLInputElement).value),
  };
  return (
    <div class="field" ref={box}>
      <label for={field}>{label}</label>
      {choices ? (
        <select {...shared} value={value || Object.keys(choices)[0]}>
          {Object.entries(choices).map(([choice, words]) => (
            <option key={choice} value={choice}>
              {words}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...shared}
          value={value}
          list={rest.list}
          required={!isOptional}
          autocomplete="off"
          spellcheck={false}
        />
      )}
      <p id={`${field}-help`} class={error ? "error" : "hint"} aria-live="polite">
        {error ?? hint}
      </p>
    </div>
  );
}
