const OF_NO_INTEREST = -1;

/**
 * The numbers that stand for accounts in columns. Names stay in JavaScript, which compares them
 * exactly. It is one class for all three uses so that the copying loop can inline it.
 */
export class Accounts {
  /** The names that `numberOf` has added, for the caller to take. */
  readonly added: string[] = [];
  readonly #numbers: Map<string, number>;
  readonly #isOpen: boolean;
  /** With one name or none, comparing is cheaper than hashing. */
  readonly #onlyName: string | undefined;
  readonly #onlyNumber: number;

  /** Without `numbers`, each new name gets the next number. */
  constructor(numbers?: Map<string, number>) {
    this.#numbers = numbers ?? new Map();
    this.#isOpen = !numbers;
    const [name, number] = this.#numbers.entries().next().value ?? ["", OF_NO_INTEREST];
    this.#onlyName = numbers && numbers.size <= 1 ? name : undefined;
    this.#onlyNumber = number;
  }

  /** The same numbering, for one account alone. */
  only(account: string | null): Accounts {
    const number = this.#numbers.get(account ?? "");
    return new Accounts(new Map(number === undefined ? [] : [[account as string, number]]));
  }

  numberOf(account: string): number {
    if (this.#onlyName !== undefined) {
      return account === this.#onlyName ? this.#onlyNumber : OF_NO_INTEREST;
    }
    return this.#numbers.get(account) ?? (this.#isOpen ? this.#add(account) : OF_NO_INTEREST);
  }

  #add(account: string): number {
    this.added.push(account);
    return this.#numbers.set(account, this.#numbers.size).size - 1;
  }
}
