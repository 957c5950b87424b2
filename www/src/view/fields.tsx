import { timeZones } from "daily-quota";
import { type Draft, FIELDS, type Field, type Outcome } from "../data/draft.js";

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

interface Props {
  draft: Draft;
  errors: Outcome["errors"];
  onChange(change: Partial<Draft>): void;
}

export function Fields({ draft, errors, onChange }: Props) {
  const isKey = draft.scope === "key";
  const words: Record<Field, [label: string, hint: string]> = {
    id: isKey ? ["Key id", "12 hex digits."] : ["Account name", "As the records spell it."],
    limit: ["Tokens a day", "Such as 40M or 40,000,000."],
    reset: ["Day starts at", "On the zone's 24-hour clock."],
    timeZone: ["Time zone", "Type a city to search."],
  };
  return (
    <div class="fields">
      {draft.action === "add" && (
        <fieldset>
          <legend>Quota on</legend>
          {(["account", "key"] as const).map((scope) => (
            <label key={scope}>
              <input
                type="radio"
                name="scope"
                checked={draft.scope === scope}
                onChange={() => onChange({ scope })}
              />
              {scope === "key" ? "A model key" : "An account"}
            </label>
          ))}
        </fieldset>
      )}
      {FIELDS[draft.action].map((field) => {
        const [label, hint] = words[field];
        // A field that is still empty is unfinished, and not yet wrong.
        const error = draft[field] === "" ? undefined : errors[field];
        return (
          <div class="field" key={field}>
            <label for={field}>{label}</label>
            <input
              id={field}
              value={draft[field]}
              list={field === "timeZone" ? "zones" : undefined}
              required
              autocomplete="off"
              spellcheck={false}
              aria-invalid={error !== undefined}
              aria-describedby={`${field}-help`}
              onInput={({ currentTarget }) => onChange({ [field]: currentTarget.value })}
            />
            <p id={`${field}-help`} class={error ? "error" : "hint"} aria-live="polite">
              {error ?? hint}
            </p>
          </div>
        );
      })}
      {ZONES}
    </div>
  );
}
