/** The layout that each feature has in SQLite, and the table of one row that records it. */
export const LAYOUTS = {
  ceilings: { table: "daily_quota_format", version: 2 },
  usage: { table: "daily_quota_usage_format", version: 1 },
};

export type Feature = keyof typeof LAYOUTS;
