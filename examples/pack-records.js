// Records in the packed form of the component's `limits` interface. The component checks them.

const USUAL = new Set(
  "known at account modelKeyId input output cacheWrite cacheRead cost model turn launch".split(" "),
);

const number = (value) => (typeof value === "number" ? value : Number.NaN);

/** Where an owner is absent, the component must see any field that could stand in its place. */
function onlyOwnersMatter(record) {
  if (record.known !== undefined && record.known !== true) return false;
  if (record.account !== undefined && record.modelKeyId !== undefined) return true;
  for (const name in record) if (!USUAL.has(name)) return false;
  return true;
}

function label(record) {
  const { at, input, output, cacheWrite, cacheRead, cost, ...rest } = record;
  // These may be getters, which `rest` leaves out.
  const { known, account, modelKeyId, turn, launch } = record;
  return JSON.stringify({ ...rest, known, account, modelKeyId, turn, launch });
}

export function pack(records) {
  if (!Array.isArray(records)) throw new TypeError("records must be an array");
  const [labels, byAccount] = [[], new Map()];
  const newLabel = (record) => labels.push(label(record)) - 1;
  function labelIndex(record) {
    if (!onlyOwnersMatter(record)) return newLabel(record);
    const { account, modelKeyId } = record;
    const byKey = byAccount.get(account) ?? byAccount.getOrInsert(account, new Map());
    return byKey.get(modelKeyId) ?? byKey.getOrInsert(modelKeyId, newLabel(record));
  }
  const numbers = new Float64Array(records.length * 6);
  const times = Array(records.length);
  for (let index = 0; index < records.length; index++) {
    const record = records[index];
    const row = index * 6;
    numbers[row] = labelIndex(record);
    numbers[row + 1] = number(record.input);
    numbers[row + 2] = number(record.output);
    numbers[row + 3] = number(record.cacheWrite);
    numbers[row + 4] = number(record.cacheRead);
    numbers[row + 5] = number(record.cost);
    times[index] = record.at instanceof Date ? record.at.toJSON() : record.at;
  }
  return { labels: `[${labels}]`, times: times.join("\n"), numbers };
}
