export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Milliseconds a call, over a burst of at least `millis`. */
async function burst(work, millis) {
  const start = performance.now();
  let calls = 0;
  for (let batch = 1; performance.now() - start < millis; batch = Math.min(batch * 2, 256)) {
    for (let call = 0; call < batch; call++) {
      const result = work();
      if (result instanceof Promise) await result;
    }
    calls += batch;
  }
  return (performance.now() - start) / calls;
}

/** Times each side in turn, so that a slow moment hits both, and gives their medians. */
export async function race(ours, theirs, { rounds = 5, millis = 60, per = 1 } = {}) {
  const times = [[], []];
  for (let round = 0; round <= rounds; round++) {
    times[0].push(await burst(ours, round ? millis : 3 * millis));
    times[1].push(await burst(theirs, round ? millis : 3 * millis));
  }
  // The first round only warms up.
  return times.map((side) => median(side.slice(1)) / per);
}

function duration(millis) {
  const [value, unit] = millis >= 1 ? [millis, "ms"] : [millis * 1000, "µs"];
  return `${Number(value.toPrecision(3)).toLocaleString("en-US")} ${unit}`;
}

function row(...cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

export function heading(title, alternative) {
  console.log(`\n### ${title}\n`);
  row("work", "daily-quota", alternative, "ratio", "target");
  row("---", "---:", "---:", "---:", "---");
}

const verdict = (target, isMet) => (isMet ? target : `${target} **missed**`);

export function ratioRow(work, [ours, theirs], target) {
  const ratio = theirs / ours;
  const shown = ratio < 100 ? ratio.toFixed(1) : Math.round(ratio).toLocaleString("en-US");
  const goal = target ? verdict(`${target.toLocaleString("en-US")}×`, ratio >= target) : "";
  row(work, duration(ours), duration(theirs), `${shown}×`, goal);
}

export function sizeRow(work, value, most, unit) {
  const goal = most === undefined ? "" : verdict(`≤ ${most} ${unit}`, value <= most);
  row(work, `${value.toFixed(1)} ${unit}`, "", "", goal);
}
