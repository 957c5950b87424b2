import { type Fields, type Given, given, isObject, reading, unexpected } from "../input/given.js";
import { Answers } from "./answers.js";
import type { Checked } from "./checked.js";
import type { Core } from "./core.js";
import { givenOwner } from "./stand-ins.js";

export const [MAY_LAUNCH, REPORT, HISTORY, HOLD, CROSSINGS] = [0, 1, 2, 3, 4];

/** One question's arguments, as `src/js/plugin/quotas.rs` reads them, and then its answers. */
export class Call extends Answers {
  readonly method: number;
  readonly isStrict: boolean;
  readonly account: Given | undefined;
  readonly key: Given | undefined;
  readonly moment: Given;
  readonly until: Given | undefined;
  readonly days: Given | undefined;

  constructor(method: number, input: Fields, { core, written }: Checked) {
    super(
      written,
      reading("bad-settings", "detailed", () => input.detailed === true),
    );
    this.method = method;
    this.isStrict = reading("bad-settings", "strict", () => input.strict === true);
    if (method === HISTORY) this.days = reading("bad-days", "days", () => given(input.days));
    else
      [this.account, this.key] = reading("bad-subject", "subject", () =>
        subjectOf(core, method, input),
      );
    this.moment = reading("bad-time", "now", () => given(input.now));
    this.until = reading("bad-time", "until", () => {
      const { until } = input;
      return until === undefined ? undefined : given(until);
    });
  }
}

function subjectOf(core: Core, method: number, { subject }: Fields): Given[] {
  if (subject === undefined && (method === REPORT || method === CROSSINGS)) return [];
  if (isObject(subject))
    return [givenOwner(core, subject, "account"), givenOwner(core, subject, "modelKeyId")];
  throw unexpected("bad-subject", "subject", subject, "{ account, modelKeyId }");
}
