// What is particular to Prisma, which holds calls back until the end of the tick and then sends them together.
import assert from 'node:assert/strict';
import { PrismaPg } from '@prisma/adapter-pg';
import { adaptPrisma, createPool, useBreakwater } from 'breakwater';
import { PrismaClient } from './clients/generated/client.ts';

const pool = createPool({ connectionString: process.env.DATABASE_URL, max: 20 });
const breakwater = useBreakwater({ pool, user: () => null });
const newClient = () => new PrismaClient({ adapter: new PrismaPg(pool) });
const prisma = adaptPrisma(newClient()).$extends({});

const create = (client, id) => client.film.create({ data: { id, title: 'New' } });
const existing = async (ids) =>
  (await Promise.all(ids.map((id) => prisma.film.findUnique({ where: { id } }))))
    .filter(Boolean)
    .map(({ id }) => id);

const CASES = {
  async merging() {
    const ids = Array.from({ length: 8 }, (_, index) => 2000 + index);
    // Merged calls run in the context of the first, so the caller outside goes once first and once last.
    for (const [outsideId, isFirst] of [
      [4000, true],
      [4001, false],
    ]) {
      const [allWrote, go] = [Promise.withResolvers(), Promise.withResolvers()];
      const readOutside = () =>
        go.promise.then(() => Promise.all([existing(ids), prisma.$transaction([create(prisma, outsideId)])]));
      const early = isFirst && readOutside();
      let wrote = 0;
      const writes = ids.map((id) =>
        breakwater.write(async () => {
          await create(prisma, id);
          if (++wrote === ids.length) allWrote.resolve();
          await go.promise;
          const [seen] = await Promise.all([existing(ids), prisma.$transaction([create(prisma, id + 1000)])]);
          assert.deepEqual(seen, [id]);
          assert.ok(await prisma.$transaction((tx) => tx.film.findUnique({ where: { id: id + 1000 } })));
          throw new Error('Undone.');
        }),
      );
      await allWrote.promise;
      const outside = early || readOutside();
      go.resolve();
      await Promise.all(writes.map((write) => assert.rejects(write, { message: 'Undone.' })));
      assert.deepEqual((await outside)[0], []);
    }
    assert.deepEqual(await existing([...ids, ...ids.map((id) => id + 1000), 4000, 4001]), [4000, 4001]);
  },

  async unadapted() {
    const plain = newClient();
    const calls = [
      () => plain.film.count(),
      () => plain.$transaction([plain.film.count()]),
      () => plain.$transaction((tx) => tx.film.count()),
    ];
    for (const call of calls) {
      await assert.rejects(async () => await call(), /adaptPrisma/);
      await assert.rejects(
        breakwater.write(async () => await call()),
        /adaptPrisma/,
      );
    }
  },

  async nesting() {
    await breakwater.write(async () => {
      const serializable = prisma.$transaction((tx) => tx.film.count(), { isolationLevel: 'Serializable' });
      await assert.rejects(serializable, /cannot be serializable/);
      const outer = async (tx) => {
        const failing = tx.$transaction(async (inner) => {
          await create(inner, 5000);
          throw new Error('Undone.');
        });
        await assert.rejects(failing, { message: 'Undone.' });
        await create(tx, 5001);
      };
      await prisma.$transaction(outer, { isolationLevel: 'ReadCommitted' });
    });
    assert.deepEqual(await existing([5000, 5001]), [5001]);
  },
};

await breakwater.start();
await CASES[process.argv[2]]();
await breakwater.stop();
await pool.end();
