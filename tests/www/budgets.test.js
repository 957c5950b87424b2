import assert from "node:assert/strict";
import { test } from "node:test";
import { budget, leaf, organization, used, withBudgets } from "../support/fixtures.js";
import { shows } from "../support/page.js";
import { visitWith } from "./static.js";

const records = [
  used(1000, { at: "2026-06-07T12:00:00Z", cost: 3 }),
  used(2000, { at: "2026-06-08T12:00:00Z", cost: 10 }),
  used(40, { at: "2026-06-10T12:00:00Z", cost: 4 }),
];

test("a budget shows its own window, its pace, and which limit binds first", async (t) => {
  const budgets = {
    week: budget({ account: "lab" }),
    month: budget({ account: "lab", per: "month", limit: 500 }),
  };
  const settings = withBudgets(budgets, { lab: leaf({ limit: 1000 }) });
  const { page, card } = await visitWith(t, { settings, records });
  await shows(card("week"), "$14.00 of $20.00 this week");
  await shows(card("week"), "Mon, Jun 15, 05:00 America/Chicago");
  // $14 in 56 hours leaves 24 hours for the other $6.
  await shows(card("week"), "Runs out Fri, Jun 12, 03:00");
  await shows(card("week"), "Binds first");
  await shows(card("month"), "$17.00 of $500.00 this month");
  await shows(card("month"), "Lasts until the reset");
  assert.equal(await page.locator(".group").count(), 1);
  assert.equal(await page.getByText("Binds first").count(), 1);
});

test("a budget is added, changed and topped up", async (t) => {
  const tab = await visitWith(t, { settings: organization({}), records });
  const { press, type, choose, dialog, card, download } = tab;
  await press("Add a budget");
  await type("Name", "team");
  await choose("Window", "Month");
  await type("Month starts on", "8");
  await type("Dollars a month", "$15");
  await choose("Counts", "One account");
  await type("Account name", "lab");
  await type("Warn at", "50, 100");
  await shows(dialog.locator("#warnAt-help.error"), "99");
  await type("Warn at", "50%, 90%");
  await shows(dialog, "$14.00 of $15.00");
  await press("Add budget");
  await shows(card("team"), "Past 90%");

  await press("Edit team");
  await choose("Window", "Week");
  await choose("Week starts on", "Sunday");
  await press("Change budget");
  await shows(card("team"), "$17.00 of $15.00 this week");
  await press("Top up team");
  await type("Dollars to add", "7.50");
  await press("Top up budget");
  await shows(card("team"), "$17.00 of $15.00 + $7.50");
  assert.deepEqual(JSON.parse(await download()).launch.limits.budgets.team, {
    account: "lab",
    per: "week",
    on: "sunday",
    unit: "usd",
    limit: 15,
    warnAt: [50, 90],
    reset: "00:00",
    timeZone: "Asia/Tokyo",
    grant: { amount: 7.5, until: "2026-06-13T15:00:00.000Z" },
  });
});

test("usage shows before any limit, with one suggested", async (t) => {
  const { page, press, card } = await visitWith(t, { settings: organization({}), records });
  await shows(page, /^\$17\.003,040 tokens$/);
  await press("Limit it to $13.00 a day…");
  await press("Add budget");
  await shows(card("day-usd"), "of $13.00 today");
});

test("a record with no cost fails that budget's card alone, and a reset mends it", async (t) => {
  const settings = withBudgets({ week: budget() }, { lab: leaf() });
  const unpriced = [used(40, { at: "2026-06-10T12:00:00Z" })];
  const { card, press, alert } = await visitWith(t, { settings, records: unpriced });
  await shows(card("week"), "no-cost");
  await shows(card("lab"), "40 of 100");
  await press("Reset week");
  await press("Reset budget");
  await shows(card("week"), "$0.00 of $20.00");
  assert.equal(await alert.count(), 0);
});
