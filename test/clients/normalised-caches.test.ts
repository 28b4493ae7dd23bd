/** Each library's cache as it comes, with no type policy, key or updater of ours. */
import { Client, fetchExchange } from '@urql/core';
import { cacheExchange } from '@urql/exchange-graphcache';
import * as assert from 'uvu/assert';
import { type Service, startService } from '../sales/service.js';
import { eventually, onCleanup, suite, tokenFor } from '../support/index.js';

// Apollo Client warns only in development, and reads this flag as it loads. A bundler may move a static import ahead.
globalThis.__DEV__ = true;
const { ApolloClient, gql, InMemoryCache } = await import('@apollo/client');
const { apolloLink } = await import('./recipes.js');

const test = suite('normalised caches');

let service: Service, warnings;
const { warn, error } = console;
test.before(async () => void (service = await startService()));
test.before.each(() => {
  warnings = [];
  console.warn = console.error = (...words) => warnings.push(words.join(' '));
});
test.after.each(() => void Object.assign(console, { warn, error }));

/** Each gives a page that stays open on a query, and ways to mutate and to subscribe. */
const LIBRARIES = {
  Apollo(url, headers, config) {
    const client = new ApolloClient({ link: apolloLink({ url, headers }), cache: new InMemoryCache(config) });
    onCleanup(() => client.stop());
    return {
      watch: (query, show) => client.watchQuery({ query: gql(query) }).subscribe(({ data }) => show(data)),
      mutate: async (mutation) => (await client.mutate({ mutation: gql(mutation) })).data,
      subscribe: (query) => client.subscribe({ query: gql(query) }).subscribe(() => {}),
    };
  },
  urql(url, headers, config) {
    const exchanges = [cacheExchange(config), fetchExchange];
    const client = new Client({ url, fetchOptions: { headers }, fetchSubscriptions: true, exchanges });
    return {
      watch: (query, show) => client.query(query, {}).subscribe(({ data }) => show(data)),
      mutate: async (mutation) => (await client.mutation(mutation, {})).data,
      subscribe: (query) => client.subscription(query, {}).subscribe(() => {}),
    };
  },
};

async function open(library, user, query, config?) {
  const headers = { authorization: `Bearer ${await tokenFor(user)}` };
  const client = LIBRARIES[library](`${service.instances[0].url}/graphql`, headers, config);
  const keep = (subscription) => onCleanup(() => subscription.unsubscribe());
  let shown;
  keep(client.watch(query, (data) => (shown = data)));
  let keys = 0;
  return {
    mutate: async (call) =>
      (
        await client.mutate(
          `mutation { payload: ${call.replace('(', `(idempotencyKey: "${user} ${++keys}", `)} }`,
        )
      ).payload,
    subscribe: (fields) => keep(client.subscribe(`subscription { ${fields} }`)),
    shows: (pick, expected) =>
      eventually(() => assert.equal(shown && pick(shown), expected), { intervalMs: 5 }),
  };
}

for (const library of Object.keys(LIBRARIES)) {
  test(`${library} follows a sign-up`, async () => {
    const id = await service.newActivity({ capacity: 2 });
    const own = 'id remaining viewerRegistration { id status }';
    const page = await open(
      library,
      `${library} guest`,
      `{ activity(id: "${id}") { title ${own} } viewer { id userId } }`,
    );
    const state = ({ activity }) => [activity.remaining, activity.viewerRegistration?.status];
    await page.shows(state, [2, undefined]);
    const { registration } = await page.mutate(
      `register(activityId: "${id}") { outcome registration { id } activity { ${own} } }`,
    );
    await page.shows(state, [1, 'CONFIRMED']);
    page.subscribe(`activityChanged(id: "${id}") { id remaining }`);
    page.subscribe('viewerChanged { id registrations { nodes { id status } } }');
    await service.admin.cancelRegistration({ id: registration.id });
    await page.shows(state, [2, 'CANCELLED']);
    assert.equal(warnings, []);
  });

  test(`${library} follows a line`, async () => {
    const id = await service.newActivity({ capacity: 0, waitlist: 'IN_ORDER' });
    const page = await open(
      library,
      `${library} waiter`,
      `{ activity(id: "${id}") { id waitlist { id mode waiting viewerEntry { id status } } } }`,
    );
    const state = ({ activity: { waitlist } }) => [
      waitlist.mode,
      waitlist.waiting,
      waitlist.viewerEntry?.status,
    ];
    const join = () =>
      page.mutate(
        `joinWaitlist(id: "${id}") { entry { id activity { id waitlist { id waiting viewerEntry { id status } } } } }`,
      );
    await page.shows(state, ['IN_ORDER', 0, undefined]);
    const { entry } = await join();
    await page.shows(state, ['IN_ORDER', 1, 'WAITING']);
    await page.mutate(
      `leaveWaitlist(id: "${entry.id}") { entry { id status activity { id waitlist { id waiting } } } }`,
    );
    await page.shows(state, ['IN_ORDER', 0, 'LEFT']);
    await join();
    page.subscribe(`activityChanged(id: "${id}") { id waitlist { id waiting } }`);
    page.subscribe('viewerChanged { id waitlistEntries { nodes { id status } } }');
    await service.admin.updateActivity({ id, input: { capacity: 1 } });
    await page.shows(state, ['IN_ORDER', 0, 'SERVED']);
    assert.equal(warnings, []);
  });

  test(`${library} follows an order`, async () => {
    const { skuId } = await service.newSku({ stock: 3, perUserLimit: 2 });
    const own = 'id stock viewerOrders { id status }';
    const page = await open(library, `${library} buyer`, `{ sku(id: "${skuId}") { name ${own} } }`);
    const state = ({ sku }) => [sku.stock, ...sku.viewerOrders.map(({ status }) => status)];
    const place = async () =>
      (await page.mutate(`placeOrder(skuId: "${skuId}") { order { id } sku { ${own} } }`)).order.id;
    await page.shows(state, [3]);
    const first = await place();
    await page.shows(state, [2, 'HELD']);
    await page.mutate(`cancelOrder(id: "${first}") { order { id status } sku { id stock } }`);
    await page.shows(state, [3, 'CANCELLED']);
    const second = await place();
    page.subscribe(`skuChanged(id: "${skuId}") { id stock }`);
    page.subscribe('viewerChanged { id orders { nodes { id status } } }');
    await service.till.confirmOrder({ id: second });
    await service.user('other').placeOrder({ skuId });
    await page.shows(state, [1, 'CONFIRMED']);
    assert.equal(warnings, []);
  });

  test(`${library} does warn when a line is asked for without its id, which shows that warnings are heard`, async () => {
    const id = await service.newActivity();
    const page = await open(library, 'careless', `{ activity(id: "${id}") { id waitlist { mode } } }`);
    await page.shows(({ activity }) => activity.id, id);
    page.subscribe(`activityChanged(id: "${id}") { id waitlist { waiting } }`);
    await eventually(() => warnings.length > 0);
  });
}

/** Whatever the schema, urql warns of an object that has no id, and Apollo of a list that gets shorter. */
const QUIET = {
  Apollo: { typePolicies: { Sku: { fields: { viewerOrders: { merge: false } } } } },
  urql: { keys: { Answer: () => null, Question: () => null, Requirements: () => null, Code: () => null } },
};

for (const [library, config] of Object.entries(QUIET)) {
  test(`${library} follows answers and a list that shrinks, and one setting keeps it quiet about them`, async () => {
    for (const given of [config, undefined]) {
      const [skuId] = (await service.newSkus([{}], { questions: [{ key: 'diet', label: 'Diet' }] })).skuIds;
      const own = 'id requires { code } viewerOrders { id answers { value } }';
      const page = await open(library, `${library} ${skuId}`, `{ sku(id: "${skuId}") { ${own} } }`, given);
      const state = ({ sku }) => sku.viewerOrders.map(({ answers }) => answers[0].value);
      const diet = (value) => `answers: [{ key: "diet", value: "${value}" }]`;
      await page.shows(state, []);
      const { order } = await page.mutate(
        `placeOrder(skuId: "${skuId}", ${diet('Fish')}) { order { id } sku { ${own} } }`,
      );
      await page.mutate(
        `updateAnswers(id: "${order.id}", ${diet('Beans')}) { node { id ... on Order { answers { value } } } }`,
      );
      await page.shows(state, ['Beans']);
      await page.mutate(`cancelOrder(id: "${order.id}") { sku { ${own} } }`);
      await page.shows(state, []);
      assert.is(warnings.length === 0, given !== undefined);
    }
  });
}

test.run();
