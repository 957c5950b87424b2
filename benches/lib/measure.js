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

/** Times the sides in turns, so that a slow moment hits both, and gives the round of median ratio. */
export async function race(ours, theirs, { rounds = 9, millis = 60, per = 1 } = {}) {
  for (const side of [ours, theirs]) await burst(side, 3 * millis);
  const pairs = [];
  while (pairs.length < rounds) {
    pairs.push([await burst(ours, millis), await burst(theirs, millis)]);
  }
  const byRatio = pairs.toSorted((a, b) => a[1] / a[0] - b[1] / b[0]);
  return byRatio[rounds >> 1].map((time) => time / per);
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
