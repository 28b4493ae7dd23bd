import { defineLoader, entityLoader, sql } from '../../adapters/public.js';
import { peoplePages } from '../lists/people-pages.js';
import { pagesOfUser } from '../shared/pages.js';
import { type OwnKey, ownRows } from '../shared/rows.js';
import { Order } from '../model/orders.js';
import { waysToBe } from './status.js';

export const order = entityLoader(Order, 'id', { name: 'order', shared: true, personal: true });

export const ordersOfUser = pagesOfUser('ordersOfUser', 'sku_order');

export const ordersOfSku = peoplePages('ordersOfSku', { table: 'sku_order', saleColumn: 'sku_id' }, waysToBe);

export const ownOrders = defineLoader({
  name: 'ownOrders',
  shared: true,
  version: 2,
  reads: { table: 'sku_order', by: 'user_id', key: 'text', of: ({ userId }: OwnKey) => userId },
  load: ownRows(Order, 'sku_id', sql`status in ('HELD', 'CONFIRMED') order by created_at desc, id desc`),
});
