// Payloads and counting, as in the classes Payloads and Tally.

const OFFSET = 1_000_000_000;
const DIGITS = 10;

/** How long a peer may make no progress before its remaining jobs count as lost. */
export const PATIENCE_MILLIS = 15_000;

/** Returns a function from a job's number to its payload of this size. */
export function payloadsOf(bytes) {
  const filler = 'x'.repeat(bytes - DIGITS);
  return (number) => `${OFFSET + number}${filler}`;
}

export const numberOf = (payload) => Number(payload.slice(0, DIGITS)) - OFFSET;

/** Which jobs a handler has been given. */
export class Tally {
  repeats = 0;
  #seen;
  #onComplete = () => {};

  constructor(jobs) {
    this.missing = jobs;
    this.#seen = new Uint8Array(jobs);
  }

  count(number) {
    if (this.#seen[number]) {
      this.repeats++;
      return;
    }
    this.#seen[number] = 1;
    if (--this.missing === 0) this.#onComplete();
  }

  /** Waits until no job is missing, or until they stop coming. */
  async wait(patienceMillis = PATIENCE_MILLIS) {
    let before = Infinity;
    while (this.missing > 0 && this.missing < before) {
      before = this.missing;
      let timer;
      await new Promise((resolve) => {
        this.#onComplete = resolve;
        timer = setTimeout(resolve, patienceMillis);
      });
      clearTimeout(timer);
    }
  }
}
