// The numbers that stand for accounts in columns. Names stay in JavaScript, which compares them
// exactly.

export interface Accounts {
  /** Negative for an account of no interest. */
  numberOf(account: string): number;
}

/** For a ledger: each new name gets the next number. */
export class AllAccounts implements Accounts {
  /** The names that `numberOf` has added, for the caller to take. */
  readonly added: string[] = [];
  readonly #numbers = new Map<string, number>();

  numberOf(account: string): number {
    return this.#numbers.get(account) ?? this.#add(account);
  }

  #add(account: string): number {
    this.added.push(account);
    return this.#numbers.set(account, this.#numbers.size).size - 1;
  }
}

const OF_NO_INTEREST = -1;
/** More than one listed name has this signature. */
const SHARED = -2;
const SIGNATURES = 1024;

/**
 * For a count: a listed name's number is its position. A `Map` would be a fifth of the work on a
 * record, so a name's length and two of its characters pick the one name to compare it with.
 */
export class ListedAccounts implements Accounts {
  readonly #positions: Map<string, number>;
  /** By signature. */
  readonly #names: string[] = Array(SIGNATURES).fill("");
  readonly #numbers: number[] = Array(SIGNATURES).fill(OF_NO_INTEREST);
  /** How much all the names share at each end, as in `team-1` and `team-2`, or e-mail addresses. */
  readonly #head: number;
  readonly #tail: number;

  constructor(names: string[]) {
    this.#positions = new Map(names.map((name, position) => [name, position]));
    this.#head = sharedLength(names, (offset) => offset);
    this.#tail = sharedLength(names, (offset) => -1 - offset);
    for (const [name, position] of this.#positions) {
      const signature = this.#signature(name);
      this.#names[signature] = name;
      this.#numbers[signature] = this.#numbers[signature] === OF_NO_INTEREST ? position : SHARED;
    }
  }

  numberOf(account: string): number {
    const signature = this.#signature(account);
    const number = this.#numbers[signature] as number;
    if (number === SHARED) return this.#positions.get(account) ?? OF_NO_INTEREST;
    return this.#names[signature] === account ? number : OF_NO_INTEREST;
  }

  #signature(name: string): number {
    const { length } = name;
    const first = this.#head < length ? name.charCodeAt(this.#head) : 0;
    const last = this.#tail < length ? name.charCodeAt(length - 1 - this.#tail) : 0;
    return (first * 37 + last + length * 401) & (SIGNATURES - 1);
  }
}

function sharedLength(names: string[], indexOf: (offset: number) => number): number {
  const [first = ""] = names;
  const isShared = (index: number) => names.every((name) => name.at(index) === first.at(index));
  let length = 0;
  while (length < first.length && isShared(indexOf(length))) length++;
  return length;
}
