// What each field is called, and what it offers.

import type { Draft } from "../data/draft.js";
import { type Field, isInDollars } from "../data/fields.js";

export interface Label {
  label: string;
  hint?: string;
  /** Each value and its words, for a field that is chosen and not typed. */
  choices?: Record<string, string>;
  isOptional?: boolean;
}

const ACCOUNT = { label: "Account name", hint: "As the records spell it." };
const KEY = { label: "Key id", hint: "12 hex digits." };
const NAME = { label: "Name", hint: "Such as team-month." };
const WEEKDAYS = {
  monday: "Monday",
  tuesday: "Tuesday",
  wednesday: "Wednesday",
  thursday: "Thursday",
  friday: "Friday",
  saturday: "Saturday",
  sunday: "Sunday",
};

export function labelsOf(draft: Draft): Record<Field, Label> {
  const { scope, owner, per } = draft;
  const [unit, hint] = isInDollars(draft)
    ? ["Dollars", "Such as 20 or 12.50."]
    : ["Tokens", "Such as 40M or 40,000,000."];
  const every = scope !== "budget" ? "a day" : `${per === "hour" ? "an" : "a"} ${per}`;
  return {
    id: { account: ACCOUNT, key: KEY, budget: NAME }[scope],
    owner: {
      label: "Counts",
      choices: { all: "All usage", account: "One account", key: "One agent's keys" },
    },
    ownerId: owner === "key" ? KEY : ACCOUNT,
    per: { label: "Window", choices: { hour: "Hour", day: "Day", week: "Week", month: "Month" } },
    on:
      per === "week"
        ? { label: "Week starts on", choices: WEEKDAYS }
        : { label: "Month starts on", hint: "1 to 31. Empty is the 1st.", isOptional: true },
    unit: { label: "Unit", choices: { usd: "US dollars", tokens: "Tokens" } },
    limit: { label: `${unit} ${every}`, hint },
    amount: { label: `${unit} to add`, hint },
    warnAt: {
      label: "Warn at",
      hint: "Percentages, such as 50, 90. Empty is 80.",
      isOptional: true,
    },
    reset: { label: "Day starts at", hint: "On the zone's 24-hour clock." },
    timeZone: { label: "Time zone", hint: "Type a city to search." },
  };
}
