import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Badge } from '../shared/badge.js';
import { adds, sets } from './changes.js';
import { read, useQuery, useTask } from './desk.js';
import { Export } from './export.js';
import * as field from './fields.js';
import { Form } from './form.js';
import * as Api from './generated.js';
import { Figures, Loaded, Report, SaleLink, Title } from './parts.js';
import { questions } from './questions.js';
import { callingOff } from './sale.js';
import { NewSku, Sku } from './sku.js';

type Product = Api.ProductSettingsFragment;

type Typed = Pick<
  Product,
  | 'name'
  | 'capacity'
  | 'description'
  | 'perUserLimit'
  | 'entriesPerUser'
  | 'externalId'
  | 'unlisted'
  | 'questions'
>;

const fieldsOf = (product?: Product): field.Fields<Typed> => ({
  name: field.text('Name'),
  capacity: field.optional(
    field.whole('Shared capacity', 0, 'The most units over all sizes, as when tickets share a room.'),
  ),
  description: field.longText('Description'),
  perUserLimit: field.optional(field.whole('Most for one person, over all sizes', 1)),
  entriesPerUser: field.optional(
    field.whole('Most waitlists for one person', 1, 'With 1, a draw is entered for one size only.'),
  ),
  externalId: field.externalId,
  unlisted: field.unlisted,
  questions: questions(product),
});

export const NewProduct = (): VNode => (
  <section class="card stack">
    <Title>New product</Title>
    <p class="muted">Its sizes, or kinds of ticket, come next, each with a price, stock and times.</p>
    <Form
      name="product"
      fields={fieldsOf()}
      values={{ questions: [] }}
      action="Create the product"
      change={({ all }) => ({
        what: `Create ${all.name}`,
        send: adds(Api.CreateProductDocument, { input: all }),
        done: 'Created.',
      })}
      onSaved={({ product }) => location.replace(`?product=${product?.id}`)}
    />
  </section>
);

export const ProductPage = ({ id }: { id: string }): VNode => (
  <Loaded live={useQuery(Api.ProductDocument, { id })}>
    {({ product }) =>
      product ? (
        [<Summary product={product} />, <Sizes product={product} />]
      ) : (
        <Title>There is no such product</Title>
      )
    }
  </Loaded>
);

function Summary({ product }: { product: Product }): VNode {
  const { id, name, skus, capacity } = product;
  const [beganEmpty] = useState(skus.length === 0);
  const calledOff = skus.length > 0 && skus.every((sku) => sku.calledOffAt);
  const total = (figure: 'held' | 'sold' | 'writtenOff'): number =>
    skus.reduce((units, sku) => units + (sku[figure] ?? 0), 0);
  const task = useTask(id);
  async function remove(): Promise<void> {
    const deleted = await task.run({
      what: 'Delete the product',
      ask: {
        title: `Delete ${name}?`,
        text: 'Its sizes, past waitlists and unpaid orders go with it. This cannot be undone.',
        action: 'Delete',
      },
      send: sets(Api.DeleteProductDocument, { id }),
      refusals: {
        IN_USE:
          'Someone holds a unit or waits for one, or an order was once paid. You can close its sizes and unlist it.',
      },
    });
    if (deleted) location.replace('?products');
  }
  return (
    <section class="card stack">
      <div class="row apart">
        <Title>{name}</Title>
        {calledOff && <Badge status="CALLED_OFF" />}
      </div>
      {capacity !== null && (
        <Figures
          of={{
            Capacity: capacity,
            Held: total('held'),
            Paid: total('sold'),
            ...(total('writtenOff') > 0 && { 'Written off': total('writtenOff') }),
          }}
        />
      )}
      <div class="row">
        <Export label="Export every order" url={`/exports/orders.csv?productId=${id}`} name={name} />
        <Export
          label="Export every paid order"
          url={`/exports/orders.csv?productId=${id}&status=CONFIRMED`}
          name={`${name}, paid`}
        />
        {skus.length > 0 && !calledOff && (
          <button type="button" data-tone="bad" onClick={() => void task.run(callingOff(id, name))}>
            Call off every size
          </button>
        )}
        <button type="button" data-tone="bad" onClick={() => void remove()}>
          Delete the product
        </button>
        <SaleLink search={`product=${id}`} />
      </div>
      <Report task={task} />
      {!calledOff && (
        <details open={beganEmpty}>
          <summary>Add a size</summary>
          <NewSku product={product} />
        </details>
      )}
      <details>
        <summary>Edit the product</summary>
        <Form
          name={id}
          fields={fieldsOf(product)}
          values={product}
          latest={() => read(Api.ProductDocument, { id }).then((data) => data.product)}
          action="Save the product"
          change={({ edited }) => ({
            what: 'Save the product',
            send: sets(Api.UpdateProductDocument, { id, input: edited }),
            done: 'Saved.',
            refusals: { IN_USE: 'The capacity cannot be less than what is held, paid or written off.' },
          })}
        />
      </details>
    </section>
  );
}

/** The chosen size is in the address, or a reload would put another size under the organiser's next click. */
function Sizes({ product }: { product: Product }): VNode {
  const [chosenId, setChosenId] = useState(new URLSearchParams(location.search).get('size'));
  const chosen = chosenId ? product.skus.find(({ id }) => id === chosenId) : product.skus[0];
  function choose(id: string): void {
    const url = new URL(location.href);
    url.searchParams.set('size', id);
    history.replaceState(null, '', url);
    setChosenId(id);
  }
  return (
    <>
      <div class="row tabs" role="group" aria-label="Sizes">
        {product.skus.map((sku) => (
          <button key={sku.id} type="button" aria-pressed={sku === chosen} onClick={() => choose(sku.id)}>
            {sku.name}{' '}
            <small>· {sku.calledOffAt ? 'called off' : `${sku.stock.toLocaleString()} left`}</small>
          </button>
        ))}
      </div>
      {chosen && <Sku key={chosen.id} sku={chosen} product={product} onDeleted={() => choose(chosen.id)} />}
      <p role="status" class="notice">
        {chosenId && !chosen ? 'That size has been deleted.' : null}
      </p>
    </>
  );
}
