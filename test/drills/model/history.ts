/** Takes each step on the server and in the model, and throws where they part. */
import { randomUUID } from 'node:crypto';
import { seeded } from '../chaos/random.js';
import { type Database, eventually, type Instance, type Json, tokenFor } from '../../support/index.js';
import { EXTERNAL_IDS } from './choices.js';
import { USERS } from './inputs.js';
import { draw, isDrawDue, prizeOf, serve } from './line.js';
import { match } from './match.js';
import { callerAt, decide, labelsOf, MUTATIONS } from './mutations.js';
import { nextFilter, nextSearch, type Step } from './next-step.js';
import { questionsOf } from './requirements.js';
import { emptyState, giveBack, named, onOffer, phaseOf, sharersOf } from './state.js';
import { adminView, listView, ownView, searchView, userView, type View } from './views.js';

export interface Server {
  db: Database;
  instance: Instance;
}

const NAME = /^(prize of )?(activity|series|product|sku|registration|order|entry)\d|^nothing$/;
const VARIABLE_TYPES = { id: 'ID!', filter: 'ListFilter', search: 'String' };
const PATIENCE = { timeoutMs: 10_000, intervalMs: 150 };
const EVENTS = `query ($after: String) { events(first: 100, after: $after) {
  nodes { id type userId subjectId saleId } pageInfo { endCursor hasNextPage } } }`;

const mapStrings = (value: Json, change: (text: string) => string): Json =>
  JSON.parse(JSON.stringify(value), (_, each) => (typeof each === 'string' ? change(each) : each));

/** Histories share a server, so each has users and external ids of its own. */
export class History {
  state = emptyState();
  /** Each step so far, with its answer. */
  readonly told: string[] = [];
  /** What came about, as `register OK` or `order.expired`. */
  readonly met = new Set<string>();
  readonly #real = new Map<string, string>();
  readonly #names = new Map<string, string>();
  readonly #seen = new Map<string, Json>();
  readonly #tokens = new Map<string, Promise<string>>();
  readonly #random = seeded(1);
  readonly #feed = { after: null, events: [] as Json[] };

  constructor(readonly server: Server) {
    for (const name of [...USERS, ...EXTERNAL_IDS, 'admin', 'till', 'jumper'])
      this.#bind(name, `${name} ${Math.random().toString(36).slice(2)}`);
  }

  async take(step: Step): Promise<void> {
    const [before, stateBefore] = [this.#ids(), this.state];
    this.told.push(`${step.at}. ${step.user}: ${step.name} ${JSON.stringify(step.args)} under "${step.key}"`);
    const hasLapsed =
      step.name === 'lapse' ? await this.#lapse(step.args.id) : void (await this.#mutate(step));
    const gone = before.filter((id) => !this.#ids().includes(id));
    const ended = this.state.sales.filter(({ calledOffAt }) => calledOffAt && step.name === 'callOff');
    for (const sale of ended) await this.#expectRefusal(sale, 'CLOSED');
    const hasMoved = await this.#letLinesMove();
    for (const each of [...this.state.events.map(({ type }) => type), ...this.state.notes])
      this.met.add(each);
    const whole = adminView(this.state, this.#seen, gone);
    if (hasLapsed || hasMoved || ended.length > 0)
      await eventually(() => this.#read('admin', whole, { noCache: true }), PATIENCE);

    // From here on there is no second try: a write shows at once on the instance that made it.
    const { pick, chance, shuffled } = this.#random;
    const reader = USERS.includes(step.user) && chance(0.5) ? step.user : pick([...USERS, 'till']);
    const rows = shuffled([...this.state.claims, ...this.state.entries]).slice(0, 1);
    const [filter, search] = [nextFilter(this.#random), nextSearch(this.#random)];
    await Promise.all([
      // This read costs the most. What a refusal or a replay has wrongly changed is still there for the next one.
      (this.state !== stateBefore || hasLapsed) && this.#read('admin', whole),
      this.#read(reader, ownView(this.state, reader, rows)),
      this.#read('admin', listView(this.state, filter), { filter }),
      this.#read('admin', searchView(this.state, rows, search, this.met), { search }),
      this.#follow({ toTheEnd: false }),
    ]);
  }

  /** The feed has every event. Read anew, it names no erased user, and PAYMENTS gets those of orders. */
  async finish(): Promise<void> {
    await this.#read('admin', adminView(this.state, this.#seen, []));
    await eventually(() => this.#follow({ toTheEnd: true }), PATIENCE);
    const bySubject = (events: Json[]) => events.toSorted((a, b) => a.subjectId.localeCompare(b.subjectId));
    for (const [user, prefix] of Object.entries({ admin: '', till: 'order.' })) {
      const expected = this.state.events
        .filter(({ type }) => type.startsWith(prefix))
        .map((event) => ({ ...event, userId: userView(event.userId) }));
      match(bySubject(await this.#eventsAfter({ after: null }, user)), bySubject(expected), `${user}'s feed`);
    }
  }

  #ids(): string[] {
    const { series, products, sales, claims, entries } = this.state;
    return [series, products, sales, claims, entries].flat().map(({ id }) => id);
  }

  #bind(name: string, real: string): void {
    this.#real.set(name, real);
    this.#names.set(real, name);
  }

  /** A name that nothing has yet gets an id that nothing has. */
  readonly #realOf = (text: string): string => {
    if (NAME.test(text) && !this.#real.has(text)) this.#bind(text, randomUUID());
    return this.#real.get(text) ?? text;
  };

  readonly #nameOf = (text: string): string => this.#names.get(text) ?? text;

  async #send(user: string, query: string, variables: Json, { claims, noCache }: Json = {}): Promise<Json> {
    const sign = () => tokenFor(this.#realOf(user), callerAt(user, 0).roles, claims);
    if (!claims && !this.#tokens.has(user)) this.#tokens.set(user, sign());
    return this.server.instance.gql(query, mapStrings(variables, this.#realOf), {
      token: await (claims ? sign() : this.#tokens.get(user)),
      headers: noCache ? { 'cache-control': 'no-cache' } : {},
    });
  }

  async #query(user: string, query: string, variables: Json, noCache = false): Promise<Json> {
    const { data, errors } = await this.#send(user, query, variables, { noCache });
    if (errors) throw new Error(`A read failed: ${JSON.stringify(errors[0])}`);
    return data;
  }

  async #mutate({ at, user, ...request }: Step): Promise<void> {
    const caller = callerAt(user, at);
    const claims = caller.name ? { name: caller.name, email: caller.email } : undefined;
    const { state, ids, replayed, refusal } = decide(this.state, request, caller);
    const variables = { idempotencyKey: request.key, ...request.args };
    const { data, errors } = await this.#send(user, MUTATIONS[request.name]!.document, variables, { claims });
    const payload = data?.payload;
    const verdict = errors ? errors[0].extensions?.code : payload.outcome;
    this.told.push(`${this.told.pop()} -> ${verdict}${errors ? `: ${errors[0].message}` : ''}`);
    const labels = payload?.replayed ? ['a replay'] : labelsOf(request, verdict, refusal?.reasons[verdict]);
    for (const label of labels) this.met.add(label);
    this.state = state;

    const made = [payload?.made ?? []].flat();
    const carried = () => made.map(({ id }) => this.#nameOf(id));
    if (refusal) {
      const reason = refusal.reasons[verdict];
      if (!reason) throw new Error(`The answer is ${verdict}, but the model has ${refusal.message}`);
      if (reason.id) match(carried(), [reason.id], 'What the refusal carries');
      if (!errors && 'refusedIndex' in payload)
        match(payload, { made: [], refusedIndex: refusal.index }, 'The payload');
      return;
    }
    match({ verdict, replayed: payload?.replayed }, { verdict: 'OK', replayed }, 'The answer');
    for (const [index, { id, skus = [] }] of made.entries()) {
      if (this.#names.has(id) || !ids[index]) continue;
      this.#bind(ids[index], id);
      for (const [place, sku] of skus.entries()) this.#bind(`sku${at}.${place}`, sku.id);
    }
    // A replay carries its subject as it is now, which may be deleted, or erased and so another's.
    if (!replayed || made.length > 0)
      match(carried(), replayed ? ids.filter((id) => this.#ids().includes(id)) : ids, 'What it carries');
  }

  async #lapse(id: string): Promise<boolean> {
    const order = named(this.state.claims, id);
    if (order?.status !== 'HELD') return false;
    await this.server.db.query('update sku_order set expires_at = now() where id = $1', [this.#realOf(id)]);
    giveBack(this.state, order, 'EXPIRED');
    return true;
  }

  /** Tells whether the server has work to do by itself. */
  async #letLinesMove(): Promise<boolean> {
    const { state } = this;
    const draws = state.sales.filter(isDrawDue);
    // What is on offer only grows while lines move. How much does not depend on a draw, unless lines share a capacity.
    const settled = structuredClone(state);
    for (const sale of serve(settled)) {
      const isOpen =
        phaseOf(sale) === 'CURRENT' && !sale.paused && !Object.values(sale.requires).some(Boolean);
      const isKnown = draws.length === 0 || sharersOf(settled, sale).length === 1;
      if (isOpen && isKnown && onOffer(settled, sale) === 0) await this.#expectRefusal(sale, 'SOLD_OUT');
    }
    for (const sale of draws) {
      const query = `query ($id: ID!) { sale: ${sale.kind}(id: $id) { waitlist { drawSeed } } }`;
      const seed = await eventually(async () => {
        const { drawSeed } = (await this.#query('ann', query, { id: sale.id })).sale.waitlist;
        if (!drawSeed) throw new Error(`${sale.id} has opened, but is not drawn`);
        return drawSeed;
      }, PATIENCE);
      draw(state, sale, seed, this.#realOf);
      if (sale.drawnIds.length > 1) this.met.add('a draw');
    }
    return serve(state).length + draws.length > 0;
  }

  /** Asks for a unit before the server has done its own part: a line's move, or the cancellations of a call-off. */
  async #expectRefusal(sale: Json, outcome: string): Promise<void> {
    const { kind, id } = sale;
    const answers = questionsOf(this.state, sale).map(({ key, choices }) => ({
      key,
      value: choices[0] ?? 'Any',
    }));
    const [name, args] = kind === 'sku' ? ['placeOrder', { skuId: id }] : ['register', { activityId: id }];
    const variables = { idempotencyKey: 'k', answers, ...args };
    const answer = await this.#send('jumper', MUTATIONS[name]!.document, variables);
    match(answer, { data: { payload: { outcome } } }, `A claim on ${id} at once`);
  }

  /** Each field is a request of its own. So the same few documents come again, and none passes the cost limit. */
  async #read(user: string, { fields, expected }: View, { noCache, ...given }: Json = {}): Promise<void> {
    const readOne = async ([name, field]: [string, string]) => {
      const all = Object.entries({ id: name, ...given });
      const used = all.filter(([variable]) => field.includes(`$${variable}`));
      const declared = used.map(([variable]) => `$${variable}: ${VARIABLE_TYPES[variable]}`);
      const query = `query ${used.length > 0 ? `(${declared})` : ''} { value: ${field} }`;
      const { value } = await this.#query(user, query, Object.fromEntries(used), noCache);

      if (value?.ours) value.ours = value.ours.filter(({ id }) => this.#names.has(id));
      // Only here does the server tell the ids of what a line has made.
      for (const { id, registration, order } of value?.waitlist?.entries?.nodes ?? []) {
        const prize = (registration ?? order)?.id;
        if (prize && !this.#names.has(prize)) this.#bind(prizeOf(this.#nameOf(id)), prize);
      }
      const path = `As ${user} reads it with ${JSON.stringify(given)}, ${name}`;
      match(mapStrings(value, this.#nameOf), expected[name], path);
    };
    await Promise.all(Object.entries(fields).map(readOne));
  }

  async #eventsAfter(cursor: { after: string | null }, user: string): Promise<Json[]> {
    const ours: Json[] = [];
    for (let hasMore = true; hasMore;) {
      const { nodes, pageInfo } = (await this.#query(user, EVENTS, { after: cursor.after })).events;
      const own = nodes.filter(({ saleId }) => this.#names.has(saleId));
      ours.push(...mapStrings(own, this.#nameOf));
      cursor.after = pageInfo.endCursor ?? cursor.after;
      hasMore = pageInfo.hasNextPage;
    }
    return ours;
  }

  /** The feed may lag, but what it has given of each subject is how that subject's events begin. */
  async #follow({ toTheEnd }: { toTheEnd: boolean }): Promise<void> {
    const { events } = this.#feed;
    events.push(...(await this.#eventsAfter(this.#feed, 'admin')));
    for (const subject of new Set([...events, ...this.state.events].map(({ subjectId }) => subjectId))) {
      const typesIn = (all: Json[]) =>
        all.flatMap(({ subjectId, type }) => (subjectId === subject ? [type] : []));
      const given = typesIn(events);
      const expected = typesIn(this.state.events).slice(0, toTheEnd ? Infinity : given.length);
      match(given, expected, `The events of ${subject}`);
    }
  }
}
