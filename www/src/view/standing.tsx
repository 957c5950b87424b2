import { type Entry, wallClock } from "daily-quota";
import type { Standing } from "daily-quota/survey";
import { type State, shareOf, stateOf } from "../data/groups.js";
import * as format from "./format.js";

const { amount, counted, exact, hoursBetween, viewerTime } = format;

export function Badge({ state, entry }: { state: State | undefined; entry: Entry | undefined }) {
  if (!state) return <span class="badge orphaned">No count</span>;
  const words = state === "warning" ? `Past ${entry?.passed}%` : format.STATE_WORDS[state];
  return <span class={`badge ${state}`}>{words}</span>;
}

interface Props {
  standing: Standing;
  lineage: readonly string[] | undefined;
}

/** Where one quota stands in its window. */
export function Figures({ standing, lineage }: Props) {
  const { entry, runsOutAt } = standing;
  const { count, limit, extra, remaining, resetsAt, timeZone, per, unit } = entry;
  const isFloor = entry.unknownTurns > 0;
  const detail = per === "week" || per === "month" ? "dated" : "time";
  const there = format.zoneTime(wallClock(resetsAt, timeZone), detail);
  const here = viewerTime(resetsAt, detail);
  return (
    <div class={`figures ${stateOf({ standing, fault: undefined })}`}>
      <p class="count">
        <span>
          {isFloor && "at least "}
          <strong>{format.countOf(entry)}</strong>{" "}
          <span class="limit">
            of {exact(limit, unit)}
            {extra > 0 && ` + ${exact(extra, unit)}`}
            {unit === "tokens" && " tokens"}
            {entry.scope === "budget" && (per === "day" ? " today" : ` this ${per}`)}
          </span>
        </span>
        <span class="share">{format.percentOf(entry)}</span>
      </p>
      <meter value={Math.min(shareOf(entry), 1)} aria-label="Share of the limit used" />
      <dl>
        <div>
          <dt>Remaining</dt>
          <dd class="remaining">
            {(isFloor && remaining ? "at most " : "") + amount(remaining, unit)}
          </dd>
        </div>
        <div>
          <dt>Resets</dt>
          <dd class="resets">
            {there} {timeZone}
            {here !== there && <small>{here} your time</small>}
          </dd>
        </div>
        {!entry.spent && !entry.orphan && Number(count) > 0 && (
          <div>
            <dt>At this pace</dt>
            <dd class={runsOutAt ? "pace short" : "pace"}>
              {runsOutAt ? `Runs out ${viewerTime(runsOutAt, detail)}` : "Lasts until the reset"}
              {runsOutAt && here !== there && <small>your time</small>}
            </dd>
          </div>
        )}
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

function notesOn({ entry, nextDayEnd, wholeCount }: Standing): string[] {
  const { orphan, unknownTurns, since, windowStart, resetsAt, per, unit, extra } = entry;
  const [hours, next] = [hoursBetween(windowStart, resetsAt), hoursBetween(resetsAt, nextDayEnd)];
  const whole = wholeCount === null ? "" : ` The whole ${per} has ${amount(wholeCount, unit)}.`;
  const notes = [
    orphan &&
      `This key is in no agent's lineage, so its ${format.nounOf(entry.scope)} limits no launch.`,
    unknownTurns > 0 &&
      `The count is a floor: it leaves out ${counted(unknownTurns, "unknown turn")}.`,
    since !== undefined &&
      new Date(since) > new Date(windowStart) &&
      `Counted only from ${viewerTime(since, "dated")} your time.${whole}`,
    extra > 0 && `The top-up of ${exact(extra, unit)} lapses at the reset.`,
    per === "day" && hours !== 24 && `The clocks change: this day is ${hours} hours long.`,
    per === "day" && next !== 24 && `The clocks change: the next day is ${next} hours long.`,
  ];
  return notes.filter((note) => note !== false);
}
