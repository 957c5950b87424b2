import { wallClock } from "daily-quota";
import { type Standing, type State, shareOf } from "../data/quotas.js";
import { counted, grouped, hoursIn, STATE_WORDS, timeOf, viewerTime } from "./format.js";

export function Badge({ state }: { state: State }) {
  return <span class={`badge ${state}`}>{STATE_WORDS[state]}</span>;
}

/** Where one quota stands today. */
export function Figures({ standing }: { standing: Standing }) {
  const { entry, state, lineage } = standing;
  const { count, limit, remaining, unknownTurns, resetsAt, timeZone } = entry;
  const isFloor = unknownTurns > 0;
  return (
    <div class={`figures ${state}`}>
      <p class="count">
        <span>
          {isFloor && "at least "}
          <strong>{grouped(count)}</strong> <span class="limit">of {grouped(limit)} tokens</span>
        </span>
        <span class="share">{Math.floor(shareOf(entry) * 100)}%</span>
      </p>
      <meter value={Math.min(shareOf(entry), 1)} aria-label="Share of the limit used" />
      <dl>
        <div>
          <dt>Remaining</dt>
          <dd class="remaining">{(isFloor && remaining ? "at most " : "") + grouped(remaining)}</dd>
        </div>
        <div>
          <dt>Resets</dt>
          <dd class="resets">
            {timeOf(wallClock(resetsAt, timeZone))} {timeZone}
            <small>{viewerTime(resetsAt)} your time</small>
          </dd>
        </div>
        {lineage && (
          <div class="lineage">
            <dt>Lineage</dt>
            <dd>
              {lineage.map((key) => (
                <code key={key}>{key}</code>
              ))}
            </dd>
          </div>
        )}
      </dl>
      {notesOn(standing).map((note) => (
        <p class="note" key={note}>
          {note}
        </p>
      ))}
    </div>
  );
}

function notesOn({ entry, next }: Standing): string[] {
  const { orphan, unknownTurns, since, dayStart } = entry;
  const notes = [
    orphan && "This key is in no agent's lineage, so its quota limits no launch.",
    unknownTurns > 0 &&
      `The count is a floor: it leaves out ${counted(unknownTurns, "unknown turn")}.`,
    new Date(since ?? dayStart) > new Date(dayStart) &&
      `Counted only from ${viewerTime(String(since))} your time.`,
    hoursIn(entry) !== 24 && `The clocks change: this day is ${hoursIn(entry)} hours long.`,
    hoursIn(next) !== 24 && `The clocks change: the next day is ${hoursIn(next)} hours long.`,
  ];
  return notes.filter((note) => note !== false);
}
