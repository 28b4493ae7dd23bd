// The signed-in visitor's part of a product's page.
import type { VNode } from 'preact';
import { confirm } from '../shared/confirm.js';
import { count, money } from '../shared/format.js';
import { dataOf } from '../shared/live.js';
import { hold, join, leave, release } from './actions.js';
import { Answers } from './answers.js';
import { hasRoom, isWithinLimits, type Line, linesOf, type Sku, totalsOf } from './cart.js';
import { Draw } from './draw.js';
import { codeFields, type Details, detailsFor, fieldFor } from './fields.js';
import { useForm } from './form.js';
import type { OrderFragment, ProductFragment } from './generated.js';
import { type Offer, offerOf, shareWindow } from './offer.js';
import { OrderRow } from './order.js';
import { isActive, NOTHING, readOrders, waitingIn } from './own.js';
import { LEAVING, Notice, Verdict } from './parts.js';
import { Size, Stepper } from './size.js';
import { afterCallingOff, lineMessageOf, ordersToShow, shopMessageOf } from './standing.js';
import { useVisit } from './use-visit.js';

function holdLabel(lines: Line[]): string {
  const units = lines.reduce((sum, { quantity }) => sum + quantity, 0);
  const totals = totalsOf(lines).map(([currency, cents]) => money(cents, currency));
  return `Hold ${count(units, 'item')} for ${totals.join(' + ')}`;
}

interface Props {
  userId: string;
  id: string;
  /** Undefined while it cannot be loaded, when what the visitor has may still be known. */
  product: ProductFragment | undefined;
  onRefused(): void;
}

export function Shop({ product, ...props }: Props): VNode {
  const { skus = [], questions = [], perUserLimit, entriesPerUser } = product ?? {};
  const { visit, own, draft, busy } = useVisit({
    ...props,
    read: readOrders,
    statusOf(skuId, { cart }) {
      const sku = skus.find(({ id }) => id === skuId);
      return sku?.status === 'OPEN' && sku.stock < (cart[skuId] ?? 0) ? 'SOLD_OUT' : sku?.status;
    },
    seeds: skus.map(({ waitlist }) => waitlist.drawSeed).join(''),
  });
  const form = useForm(draft.typed, (typed) => visit.draft.set({ ...draft, typed }));
  const known = afterCallingOff(dataOf(own) ?? NOTHING, skus);
  const [active, shown] = [known.orders.filter(isActive), ordersToShow(known)];
  const lines = product ? linesOf(product, draft.cart) : [];
  const waitsFor = waitingIn(known);

  /** Someone who has all that they may, or waits in as many lines as they may, is not offered a line. */
  function offerFor(sku: Sku): Offer {
    if (sku.status === 'OPEN') return 'take';
    const mayJoin = !waitsFor.includes(sku.id) && waitsFor.length < (entriesPerUser ?? Infinity);
    return mayJoin && isWithinLimits(product!, sku, {}, active) ? offerOf(sku) : 'nothing';
  }

  /** Its fields are shown before the opening too, so that they can be filled in in good time. */
  function mayAskFor(sku: Sku): boolean {
    if (draft.cart[sku.id]) return true;
    const soon = sku.status === 'PAUSED' || (sku.status === 'UPCOMING' && offerOf(sku) === 'nothing');
    return (soon || offerFor(sku) !== 'nothing') && isWithinLimits(product!, sku, {}, active);
  }

  const isFilledIn = (wanted: Sku[]): boolean =>
    form.check([...questions.map(fieldFor), ...wanted.flatMap(codeFields)]);
  const detailsOf = (sku: Sku): Details => detailsFor(sku, questions, draft.typed);

  async function holdCart(): Promise<void> {
    if (isFilledIn(lines.map(({ sku }) => sku))) await hold(visit, lines, detailsOf);
  }

  async function joinLine(sku: Sku): Promise<void> {
    if (isFilledIn([sku])) await join(visit, sku, detailsOf(sku));
  }

  async function leaveLine(id: string): Promise<void> {
    if (await confirm(LEAVING)) await leave(visit, id);
  }

  async function releaseOrder({ id, sku }: OrderFragment): Promise<void> {
    const text = 'It goes back on sale, and you may not get it again.';
    if (await confirm({ title: `Release ${sku.name}?`, text, action: 'Release it' }))
      await release(visit, id);
  }

  /** `unseen` tells a screen reader which size the button is for. */
  const button = (text: string, unseen: string, run: () => Promise<void>): VNode => (
    <button type="button" aria-disabled={busy} onClick={() => busy || void run()}>
      {text}
      <span class="unseen"> {unseen}</span>
    </button>
  );

  function sizeOf(sku: Sku): VNode {
    const [entry, quantity, offer] = [known.entries[sku.id], draft.cart[sku.id] ?? 0, offerFor(sku)];
    const waiting = entry?.status === 'WAITING' && !sku.calledOffAt;
    const joining = { 'enter the draw': 'Enter the draw', 'join the line': 'Join the waitlist' }[
      offer as string
    ];
    const controls = (
      <div class="row">
        {(offer === 'take' || quantity > 0) && (
          <Stepper
            name={sku.name}
            quantity={quantity}
            hasRoom={offer === 'take' && hasRoom(product!, sku, draft.cart, active)}
            onChange={(next) =>
              busy || visit.draft.set({ ...draft, cart: { ...draft.cart, [sku.id]: next } })
            }
          />
        )}
        {waiting
          ? button('Leave the waitlist', `for ${sku.name}`, () => leaveLine(entry.id))
          : joining && button(joining, `for ${sku.name}`, () => joinLine(sku))}
      </div>
    );
    return (
      <Size key={sku.id} sku={sku} countdown={!shareWindow(skus)} controls={controls}>
        {mayAskFor(sku) && codeFields(sku).map(form.control)}
        {waiting && <Notice message={lineMessageOf(entry, sku, 'an order')} />}
        {waiting && <Answers id={entry.id} questions={questions} of={`the waitlist of ${sku.name}`} />}
        <Draw saleId={sku.id} line={sku.waitlist} entryId={entry?.id} />
      </Size>
    );
  }

  return (
    <>
      {skus.some(mayAskFor) && questions.map(fieldFor).map(form.control)}
      <ul class="list" aria-label="Sizes">
        {skus.map(sizeOf)}
      </ul>
      {(perUserLimit || entriesPerUser) && skus.some(({ status }) => status !== 'CLOSED') && (
        <small>
          {perUserLimit && `One person may have ${perUserLimit} in all. `}
          {entriesPerUser && `One person may be in ${entriesPerUser} of these draws or waitlists at a time.`}
        </small>
      )}
      {lines.length > 0 && (
        <button class="primary" type="button" aria-disabled={busy} onClick={() => busy || void holdCart()}>
          {holdLabel(lines)}
        </button>
      )}
      <Verdict message={shopMessageOf(own, busy, skus)} notice={visit.notice} busy={busy} />
      {shown.length > 0 && (
        <ul class="list" aria-label="Your orders">
          {shown.map((order) => (
            <OrderRow
              key={order.id}
              order={order}
              title={order.sku.name}
              below={isActive(order) && <Answers id={order.id} questions={questions} of={order.sku.name} />}
            >
              {order.status === 'HELD' && button('Release', order.sku.name, () => releaseOrder(order))}
            </OrderRow>
          ))}
        </ul>
      )}
    </>
  );
}
