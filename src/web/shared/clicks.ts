// What has become of a click that changes something, and which idempotency key it is sent with.
import { intent } from '../../../public/retry.js';
import { type Answer, codeOf, type Credentials, type Operation, post } from './api.js';
import { keyedSlots } from './storage.js';
import { Store } from './store.js';

/** The server remembers a key for a day by default. After that, sending it again could repeat its effect. */
const KEEP_MS = 12 * 3600_000;
/** The server gives these errors before it looks at the key, so they say nothing about earlier attempts. */
const TURNED_AWAY = ['FORBIDDEN', 'UNAUTHENTICATED', 'RATE_LIMITED'];

/** A mutation that takes `$key`, and whose one field has the alias `result`. */
export type Mutation<Payload, Variables> = Operation<{ result: Payload | null }, Variables>;

export interface Request<Note> {
  key: string;
  /** The mutation's text and variables. Two clicks ask for the same thing if these are equal. */
  content: string;
  /** What the page needs to know about the click later, also after a reload. It must be JSON. */
  note: Note;
  atMs: number;
}

export type Ended<Note, Payload> =
  /** No answer came, so the change may or may not have been made. */
  | { kind: 'lost'; request: Request<Note> }
  /** Nothing was changed. Either the payload's outcome or the server's error says why. */
  | { kind: 'refused'; request: Request<Note>; payload: Payload; error?: undefined }
  | { kind: 'refused'; request: Request<Note>; payload?: undefined; error: string }
  | { kind: 'done'; request: Request<Note>; payload: Payload };

export type Click<Note, Payload = { outcome: string }> =
  { kind: 'none' } | { kind: 'underWay'; request: Request<Note> } | Ended<Note, Payload>;

/**
 * What doing it twice would do, which decides the key when a lost click is made again.
 *
 * - `adds` would have its effect twice: add stock, create, hold a cart. It keeps its key, and so takes effect once.
 * - `sets` would end in the same state: pause, save, cancel, sign up. It gets a new key, because the old one would
 *   replay "done" and change nothing, although someone may have undone the first click meanwhile.
 */
export type Effect = 'adds' | 'sets';

/** The clicks on one control or form, one at a time. A click that has no answer yet outlasts a reload of its tab. */
export class Clicks<Note> extends Store<Click<Note>> {
  readonly #unanswered = keyedSlots<Request<Note>>('sessionStorage', 'clicks', 50);

  /** `name` must be the same after a reload, and differ between users and between the things that are changed. */
  constructor(
    private readonly name: string,
    private readonly as: Credentials,
    private readonly retries: Parameters<typeof intent>[1] = {},
  ) {
    super({ kind: 'none' });
    const request = this.#unanswered.read(name);
    if (request && Date.now() - request.atMs < KEEP_MS) this.set({ kind: 'lost', request });
  }

  /** Resolves to how the click ended, or to undefined if another is under way or `settle` ends this one. */
  async press<Payload extends { outcome: string }, Variables extends { key: string }>(
    mutation: Mutation<Payload, Variables>,
    variables: NoInfer<Omit<Variables, 'key'>>,
    { effect, note }: { effect: Effect; note: Note },
  ): Promise<Ended<Note, Payload> | undefined> {
    const last = this.value;
    if (last.kind === 'underWay') return undefined;
    const content = JSON.stringify([mutation.toString(), variables]);
    const repeated = last.kind === 'lost' && last.request.content === content ? last.request : undefined;
    const request =
      repeated && effect === 'adds' && Date.now() - repeated.atMs < KEEP_MS
        ? repeated
        : { key: crypto.getRandomValues(new Uint32Array(4)).join('-'), content, note, atMs: Date.now() };
    this.#unanswered.write(this.name, request);
    const underWay = { kind: 'underWay', request } as const;
    this.set(underWay);

    let inDoubt = repeated !== undefined;
    const attempt = async (): Promise<Answer<{ result: Payload | null }>> => {
      if (this.value !== underWay) return {};
      const before = inDoubt;
      inDoubt = true;
      const answer = await post(mutation, { ...variables, key: request.key } as Variables, this.as);
      if (TURNED_AWAY.includes(codeOf(answer) ?? '')) inDoubt = before;
      return answer;
    };
    const answer = await intent(attempt, this.retries)().catch(() => ({}));
    if (this.value !== underWay) return undefined;
    const ended = endOf<Note, Payload>(request, answer, inDoubt);
    if (ended.kind !== 'lost') this.#forget(request);
    this.set(ended);
    return ended;
  }

  /** Ends what is said about the last click. If that was lost, the next one is a new intent, with a new key. */
  dismiss(): void {
    if (this.value.kind !== 'underWay') this.settle();
  }

  /** For when the page has seen for itself what became of the click. Unlike `dismiss`, it also ends its retries. */
  settle(): void {
    const last = this.value;
    if (last.kind === 'none') return;
    this.#forget(last.request);
    this.set({ kind: 'none' });
  }

  #forget({ key }: Request<Note>): void {
    // A form that was closed and opened again may have made a later click under the same name.
    if (this.#unanswered.read(this.name)?.key === key) this.#unanswered.write(this.name, undefined);
  }
}

function endOf<Note, Payload extends { outcome: string }>(
  request: Request<Note>,
  answer: Answer<{ result: Payload | null }>,
  inDoubt: boolean,
): Ended<Note, Payload> {
  const [payload, error] = [answer.data?.result, answer.errors?.[0]];
  // With an error beside it, a null in the payload may stand for something that is there.
  if (payload && !error)
    return payload.outcome === 'OK'
      ? { kind: 'done', request, payload }
      : { kind: 'refused', request, payload };
  if (error && (!inDoubt || codeOf(answer) === 'BAD_USER_INPUT'))
    return { kind: 'refused', request, error: error.message };
  return { kind: 'lost', request };
}
