import type { VNode } from 'preact';
import type { Question } from '../shared/confirm.js';
import { count, money } from '../shared/format.js';
import { adds, sets } from './changes.js';
import { Codes } from './codes.js';
import { read } from './desk.js';
import * as field from './fields.js';
import { Form } from './form.js';
import * as Api from './generated.js';
import { Orders } from './orders.js';
import { folded } from './questions.js';
import { NO_REQUIREMENTS, useRequirementFields, withRequires } from './requirements.js';
import { SaleHead } from './sale.js';
import { Waitlist } from './waitlist.js';

interface Props {
  sku: Api.SkuFragment;
  product: Api.ProductSettingsFragment;
}

const ABOUT = { name: field.text('Size'), priceCents: field.price('Price') };
const RULES = {
  closesAt: field.closesAt,
  perUserLimit: field.whole('Most for one person', 1),
  holdSeconds: field.whole('Seconds to pay', 1, 'An order that is not paid by then goes back on sale.'),
  waitlist: field.waitlist,
};
const FIRST = {
  currency: 'USD',
  perUserLimit: 1,
  holdSeconds: 900,
  waitlist: 'OFF',
  ...NO_REQUIREMENTS,
} as const;

type Values = Omit<Api.SkuFragment, 'waitlist'> & Api.SaleRequiresFragment & { waitlist: Api.WaitlistMode };

const valuesOf = (sku: Api.SkuFragment): Values => ({ ...sku, ...sku.requires, waitlist: sku.waitlist.mode });

const isTaken = (name: string, { skus }: Api.ProductSettingsFragment, ownId?: string): boolean =>
  skus.some((other) => other.id !== ownId && folded(other.name) === folded(name));

const sameName = (name: string): Question => ({
  title: `There is already a size ${name}`,
  text: 'Buyers could not tell the two apart. To sell more of it, adjust its stock.',
  action: 'Have it twice',
});

/** A new size starts with the price, rules and times of the last one. */
export function NewSku({ product }: { product: Api.ProductSettingsFragment }): VNode {
  const last = product.skus.findLast((sku) => !sku.calledOffAt);
  return (
    <Form
      name={`sku:${product.id}`}
      fields={{
        ...ABOUT,
        currency: field.currency('Currency'),
        stock: field.whole('Stock', 0),
        opensAt: field.opensAtOrNow,
        ...RULES,
        ...useRequirementFields(last?.requires.productId),
      }}
      values={last ? { ...valuesOf(last), name: undefined, stock: undefined } : FIRST}
      action="Add the size"
      change={({ all }) => ({
        what: `Add ${all.name}`,
        ask: isTaken(all.name, product) && sameName(all.name),
        send: adds(Api.AddSkuDocument, { productId: product.id, input: withRequires(all, all) }),
        done: `${all.name} has been added.`,
      })}
    />
  );
}

export function Sku({ sku, product, onDeleted }: Props & { onDeleted(): void }): VNode {
  const { id, name, waitlist, writtenOff } = sku;
  return (
    <>
      <section class="card stack" aria-label={name}>
        <SaleHead
          sale={sku}
          name={name}
          heading={<h2>{name}</h2>}
          price={money(sku.priceCents, sku.currency)}
          figures={{
            Left: sku.stock,
            Held: sku.held,
            Paid: sku.sold ?? 0,
            Waiting: waitlist.waiting,
            ...(writtenOff && { 'Written off': writtenOff }),
          }}
          setPaused={(paused) => sets(Api.UpdateSkuDocument, { id, input: { paused } })}
          deletion={{
            what: 'Delete',
            ask: {
              title: `Delete the size ${name}?`,
              text: 'Its past waitlist and unpaid orders go with it. This cannot be undone.',
              action: 'Delete',
            },
            send: sets(Api.DeleteSkuDocument, { id }),
            refusals: { IN_USE: 'Someone holds a unit or waits for one, or an order was once paid.' },
          }}
          onDeleted={onDeleted}
        />
        {isTaken(name, product, id) && (
          <p class="notice" data-tone="warn">
            Another size has this name too. Rename or delete one of them.
          </p>
        )}
        {!sku.calledOffAt && [
          <Stock sku={sku} product={product} />,
          <Settings sku={sku} product={product} />,
        ]}
      </section>
      <Orders sku={sku} product={product} />
      {(waitlist.mode !== 'OFF' || waitlist.waiting > 0) && (
        <Waitlist sale={{ id, name: `${product.name}, ${name}` }} asked={product} />
      )}
      {sku.requires.code && <Codes saleId={id} />}
    </>
  );
}

function Stock({ sku: { id }, product }: Props): VNode {
  const shared = product.capacity === null ? '' : ' “Left” is never more than the shared capacity allows.';
  return (
    <details>
      <summary>Adjust the stock</summary>
      <Form
        name={`stock:${id}`}
        fields={{ delta: field.whole('Units to add', -(2 ** 31), `With a minus, to take away.${shared}`) }}
        values={{}}
        action="Adjust"
        change={({ all: { delta } }) => ({
          what: `${delta < 0 ? 'Take away' : 'Add'} ${count(Math.abs(delta), 'unit')}`,
          send: adds(Api.AdjustStockDocument, { skuId: id, delta }),
          done: `${Math.abs(delta).toLocaleString()} ${delta < 0 ? 'taken away' : 'added'}.`,
          refusals: { IN_USE: 'There are not that many left.' },
        })}
      />
    </details>
  );
}

function Settings({ sku, product }: Props): VNode {
  const { id } = sku;
  return (
    <details>
      <summary>Edit this size</summary>
      <Form
        name={id}
        fields={{
          ...ABOUT,
          opensAt: field.time('Opens'),
          ...RULES,
          ...useRequirementFields(sku.requires.productId),
        }}
        values={valuesOf(sku)}
        latest={() => read(Api.SkuDocument, { id }).then((data) => data.sku && valuesOf(data.sku))}
        currency={sku.currency}
        action="Save the size"
        change={({ all, edited }) => ({
          what: 'Save the size',
          ask: edited.name !== undefined && isTaken(edited.name, product, id) && sameName(edited.name),
          send: sets(Api.UpdateSkuDocument, { id, input: withRequires(edited, all) }),
          done: 'Saved.',
          refusals: { IN_USE: field.WAITLIST_IN_USE },
        })}
      />
    </details>
  );
}
