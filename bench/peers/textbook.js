// The textbook recipe: look in Redis, load what is missing, and delete the key after a write.
import { Redis } from 'ioredis';
import { TTL_SECONDS } from './shared/cache.js';
import { loadActivities, loadProducts } from './shared/store.js';
import { serveYoga } from './shared/yoga.js';

const redis = new Redis(process.env.REDIS_URL, { enableAutoPipelining: true });

async function cacheAside(kind, ids, load) {
  const cached = await redis.mget(ids.map((id) => `${kind}:${id}`));
  const missing = ids.filter((_id, index) => cached[index] === null);
  const loaded = missing.length > 0 ? await load(missing) : [];
  await Promise.all(
    loaded.map(
      (value, index) => value && redis.setex(`${kind}:${missing[index]}`, TTL_SECONDS, JSON.stringify(value)),
    ),
  );
  return cached.map((text) => (text === null ? loaded.shift() : JSON.parse(text)));
}

serveYoga({
  activities: (ids) => cacheAside('activity', ids, loadActivities),
  products: async (first) =>
    (await cacheAside('products', [first], async () => [await loadProducts(first)]))[0],
  changed: (id) => redis.del(`activity:${id}`),
});
