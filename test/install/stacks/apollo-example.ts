/** examples/apollo, compiled and run: the app before and after its change, and the two recipes. */
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { createDatabase, eventually, httpClient, ROOT, spawnNode, suite } from '../../support/index.js';
import { run } from '../tools.js';

const EXAMPLE = join(ROOT, 'examples/apollo');
const { dependencies, devDependencies } = JSON.parse(readFileSync(join(EXAMPLE, 'package.json'), 'utf8'));

/** All but Breakwater. */
export const EXAMPLE_PACKAGES = Object.entries({ ...dependencies, ...devDependencies })
  .filter(([name]) => name !== 'breakwater')
  .map(([name, version]) => `${name}@${version}`);

const AS_ADA = { headers: { 'x-user': 'ada' } };
const PAGE = '{ film(id: 1) { title reviews { author text } } }';
const addReview = (more = '') =>
  `mutation { addReview(filmId: 1, text: "Tall" ${more}) { id film { reviews { id } } } }`;

export function testApolloExample(installed: () => Promise<string>): void {
  const test = suite('the Apollo example');
  let folder: string;

  test.before(async () => {
    folder = join(await installed(), 'example');
    cpSync(EXAMPLE, folder, { recursive: true, filter: (path) => !/apollo\/(node_modules|dist)/.test(path) });
    await run(folder, '../node_modules/.bin/tsc');
  });

  async function start(main: string, migrations: string[]) {
    const database = await createDatabase({ empty: true });
    const options = { cwd: folder, env: { PORT: '0', DATABASE_URL: database.url } };
    for (const app of migrations)
      assert.is((await spawnNode([`dist/${app}/migrate.js`], options).exited()).code, 0);
    const child = spawnNode([`dist/${main}.js`], options);
    const { gql } = httpClient((await child.line(/^Listening at/)).split(' ').at(-1)!);

    async function loadsFor(query: string, data: object): Promise<number> {
      await database.statements.reset();
      assert.equal(await gql(query), { data });
      return database.statements.count(/^select .* from "(film|review)"/);
    }
    /** Shows that the answer comes to be cached, and then follows a new title. */
    async function assertCachedAndFresh(query: string, dataWith: (title: string) => object) {
      await eventually(async () => assert.is(await loadsFor(query, dataWith('Metropolis')), 0));
      await database.query(`update film set title = 'Restored' where id = 1`);
      await eventually(() => loadsFor(query, dataWith('Restored')));
    }
    return { gql, loadsFor, assertCachedAndFresh };
  }

  const review = { author: 'ada', text: 'Tall' };

  test('before the change, each read loads and each retry writes', async () => {
    const { gql, loadsFor } = await start('before/main', ['before']);
    for (const id of [1, 2]) assert.is((await gql(addReview(), {}, AS_ADA)).data.addReview.id, id);
    const film = { title: 'Metropolis', reviews: [review, review] };
    assert.equal([await loadsFor(PAGE, { film }), await loadsFor(PAGE, { film })], [2, 2]);
  });

  test('after it, reads are cached and fresh, a retry is replayed, and a client without keys still works', async () => {
    const { gql, assertCachedAndFresh } = await start('after/main', ['before', 'after']);
    assert.equal((await gql(PAGE)).data.film.reviews, []);
    const first = { data: { addReview: { id: 1, film: { reviews: [{ id: 1 }] } } } };
    assert.equal(await gql(addReview('idempotencyKey: "a"'), {}, AS_ADA), first);
    assert.equal(await gql(addReview('idempotencyKey: "a"'), {}, AS_ADA), first);
    for (const id of [2, 3]) assert.is((await gql(addReview(), {}, AS_ADA)).data.addReview.id, id);
    await assertCachedAndFresh(PAGE, (title) => ({ film: { title, reviews: [review, review, review] } }));
  });

  test("the subgraph's entities are cached and fresh", async () => {
    const { assertCachedAndFresh } = await start('recipes/subgraph', ['after']);
    const references = [1, 2, 99].map((id) => `{ __typename: "Film", id: ${id} }`);
    await assertCachedAndFresh(
      `{ _entities(representations: [${references}]) { ... on Film { title } } }`,
      (title) => ({ _entities: [{ title }, { title: 'Nosferatu' }, null] }),
    );
  });

  test('the NestJS module caches, and replays a retry', async () => {
    const { gql, assertCachedAndFresh } = await start('recipes/nest', ['after']);
    await assertCachedAndFresh('{ film(id: 1) { title } }', (title) => ({ film: { title } }));
    const add = () => gql('mutation { addFilm(idempotencyKey: "a", title: "Faust") { id } }', {}, AS_ADA);
    assert.equal([await add(), await add()], Array(2).fill({ data: { addFilm: { id: 3 } } }));
  });

  test.run();
}
