import { sql } from '../../core/index.js';
import { defineSalesFeature } from '../shared/feature.js';
import { activeOrderSql } from '../catalog/stock.js';
import { ifOrderVisible } from './access.js';
import * as entities from './entities.js';
import * as loaders from './loaders.js';
import { type Context, resolvers } from './resolvers.js';
import { sweepHolds } from './sweeper.js';

export const orders = defineSalesFeature({
  name: 'orders',
  resolvers,
  loaders,
  entities,
  nodes: {
    Order: async (id, { loaders, caller }: Context) => {
      const row = await loaders.order.load(id);
      return row && ifOrderVisible(row, caller());
    },
  },
  jobs: { 'sweep holds': sweepHolds },
  // A hold that is due but not yet swept is still in `held`, and is counted here too.
  // A lower limit cancels nothing, so only a user who has ordered since it was set can be at fault.
  audit: sql`
    select 'sku_stock' as "table", id, counter, counted, coalesce(units, 0)::float8 as actual
    from sku
    left join sku_stock on sku_stock.sku_id = id
    cross join lateral (values ('held', 'HELD', held), ('sold', 'CONFIRMED', sold)) as counts (counter, status, counted)
    left join (
      select sku_id, status, sum(quantity) as units from sku_order group by sku_id, status
    ) as ordered on ordered.sku_id = id and ordered.status = counts.status
    union all
    select 'product', product.id, 'the limit for ' || to_json(user_id)::text, product.per_user_limit, sum(quantity)
    from product join sku on product_id = product.id join sku_order on sku_id = sku.id
    where product.per_user_limit is not null and ${activeOrderSql} group by product.id, user_id
    having sum(quantity) > product.per_user_limit and max(sku_order.created_at) > coalesce(limited_at, '-infinity')`,
});
