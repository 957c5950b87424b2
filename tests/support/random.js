/** A seeded source of numbers (the minimal standard generator), for bulk data. */
export function seeded(seed) {
  let state = seed;
  const below = (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor((state / 2_147_483_647) * limit);
  };
  return { below, pick: (items) => items[below(items.length)] };
}
