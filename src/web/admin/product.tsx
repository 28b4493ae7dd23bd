import { Fragment, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import { mutations, useQuery, useTask } from './desk.js';
import * as field from './fields.js';
import { Form } from './form.js';
import * as Api from './generated.js';
import { Export, Loaded, Report, SaleLink, Title } from './parts.js';
import { NewSku, Sku } from './sku.js';

const FIELDS = {
  name: field.text('Name'),
  perUserLimit: field.optional(field.whole('Most for one person, over all sizes', 1)),
  description: field.longText('Description'),
  externalId: field.externalId,
  unlisted: field.unlisted,
};

export const NewProduct = (): VNode => (
  <section class="card stack">
    <Title>New product</Title>
    <p class="muted">Its sizes come next, each with a price, stock and times.</p>
    <Form
      name="product"
      fields={FIELDS}
      values={{}}
      action="Create the product"
      change={({ all }) => ({
        send: () => mutations.send(Api.CreateProductDocument, { input: all }),
        done: 'Created.',
      })}
      onSaved={({ product }) => location.replace(`?product=${product?.id}`)}
    />
  </section>
);

export const ProductPage = ({ id }: { id: string }): VNode => (
  <Loaded live={useQuery(Api.ProductDocument, { id })}>
    {({ product }) => (product ? <Product product={product} /> : <Title>There is no such product</Title>)}
  </Loaded>
);

function Product({ product }: { product: NonNullable<Api.ProductQuery['product']> }): VNode {
  const { id, name, skus } = product;
  const [chosenId, choose] = useState<string>();
  const chosen = skus.find((sku) => sku.id === chosenId) ?? skus[0];
  const [beganEmpty] = useState(skus.length === 0);
  const task = useTask();
  async function remove(): Promise<void> {
    const deleted = await task.run({
      ask: {
        title: `Delete ${name}?`,
        text: 'Its sizes, past waitlists and unpaid orders go with it. This cannot be undone.',
        action: 'Delete',
      },
      send: () => mutations.send(Api.DeleteProductDocument, { id }),
      done: 'Deleted.',
      inUse:
        'Someone holds a unit or waits for one, or an order was once paid. You can close its sizes and unlist it.',
    });
    if (deleted) location.replace('?products');
  }
  return (
    <>
      <section class="card stack">
        <Title>{name}</Title>
        <div class="row">
          <Export url={`/exports/orders.csv?productId=${id}`} name={name} task={task} />
          <button type="button" data-tone="bad" onClick={() => void remove()}>
            Delete
          </button>
          <SaleLink search={`product=${id}`} />
        </div>
        <Report task={task} />
        <details open={beganEmpty}>
          <summary>Add a size</summary>
          <NewSku productId={id} like={skus.at(-1)} />
        </details>
        <details>
          <summary>Edit the product</summary>
          <Form
            name={id}
            fields={FIELDS}
            values={product}
            action="Save the product"
            change={({ edited }) => ({
              send: () => mutations.send(Api.UpdateProductDocument, { id, input: edited }),
              done: 'Saved.',
            })}
          />
        </details>
      </section>
      <div class="row tabs" role="group" aria-label="Sizes">
        {skus.map((sku) => (
          <button key={sku.id} type="button" aria-pressed={sku === chosen} onClick={() => choose(sku.id)}>
            {sku.name} <small>· {sku.stock.toLocaleString()} left</small>
          </button>
        ))}
      </div>
      <Fragment key={chosen?.id}>{chosen && <Sku sku={chosen} />}</Fragment>
    </>
  );
}
