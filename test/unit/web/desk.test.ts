/** The desk's clicks and drafts under lost answers, reloads, repeated clicks and a second organiser. */
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { adds, messageOf, sets } from '../../../src/web/admin/changes.js';
import { Draft } from '../../../src/web/admin/draft.js';
import { whole } from '../../../src/web/admin/fields.js';
import { Clicks } from '../../../src/web/shared/clicks.js';

const real = { fetch };
test.after(() => {
  Object.assign(globalThis, real);
  Reflect.deleteProperty(globalThis, 'window');
});

/** A server that replays by key, behind a network that does to each request what `fates` says. */
function startWorld() {
  const storage = new Map<string, string>();
  const world = { stock: 0, places: 1, writes: 0, fates: [] as string[], used: new Set<string>() };
  Object.assign(globalThis, {
    window: {
      sessionStorage: { getItem: (key) => storage.get(key) ?? null, setItem: storage.set.bind(storage) },
    },
    async fetch(_url, { body }) {
      const { key, delta = 0, places = world.places } = JSON.parse(body).variables;
      const fate = world.fates.shift();
      if (fate === 'fail') throw new TypeError('Failed to fetch');
      const replayed = world.used.has(key);
      const outcome = replayed || world.stock + delta >= 0 ? 'OK' : 'IN_USE';
      if (outcome === 'OK' && !replayed) {
        world.used.add(key);
        Object.assign(world, { stock: world.stock + delta, places, writes: world.writes + 1 });
      }
      if (fate === 'lose') throw new TypeError('Failed to fetch');
      return Response.json({ data: { result: { outcome, replayed } } });
    },
  });
  return world;
}

const clicksOf = (name: string) =>
  new Clicks(name, { token: async () => 'token' }, { attempts: 2, firstWaitMs: 0 });
const fates = fc.array(fc.constantFrom('pass', 'fail', 'lose'), { maxLength: 2 });
const RUNS = { seed: 23, numRuns: 60 };

test('what is said of adding stock is true, and pressing again after no answer adds it once', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(
        fc.record({
          delta: fc.constantFrom(100, 100, -150),
          fates,
          reload: fc.boolean(),
          twice: fc.boolean(),
        }),
      ),
      async (steps) => {
        const world = startWorld();
        let clicks = clicksOf('stock');
        /** The stock before the first of the presses that the organiser means as one change. */
        let meant: { delta: number; from: number } | undefined;
        for (const { delta, fates, reload, twice } of steps) {
          if (meant?.delta !== delta) meant = { delta, from: world.stock };
          const writesBefore = world.writes;
          const press = () => adds('AdjustStock', { delta })(clicks, { what: 'Add', done: 'Added.' });
          world.fates = [...fates];
          await Promise.all([press(), twice && press()]);
          const { text } = messageOf(clicks.value)!;
          const added = world.stock - meant.from;
          if (text.startsWith('Added.')) assert.is(added, delta);
          else if (text.startsWith('Nothing was changed')) assert.is(added, 0);
          else assert.ok(text.includes('only once') && [0, delta].includes(added));
          if (text === 'Added.') assert.is(world.writes, writesBefore + 1);

          const lost = text.startsWith('No answer');
          if (!lost) meant = undefined;
          if (reload) clicks = clicksOf('stock');
          if (reload) assert.is(messageOf(clicks.value)?.text, lost ? text : undefined);
        }
      },
    ),
    RUNS,
  ));

test('"Saved." is true, and a save never undoes a change that the organiser has not seen', () => {
  const places = fc.integer({ min: 1, max: 3 });
  const step = fc.oneof(
    fc.record({ type: places }),
    fc.record({ save: fates }),
    fc.record({ theirs: places }),
    fc.record({ read: fc.constantFrom('poll', 'reload') }),
  );
  return fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 40 }), async (steps) => {
      const world = startWorld();
      const form = { fields: { places: whole('Places', 0) }, values: { places: 1 }, context: {} };
      let [clicks, draft] = [clicksOf('settings'), new Draft('settings')];
      /** The last value that the field or a notice gave as the server's, or that was saved from here. */
      let seen = 1;
      for (const { type, save, theirs, read } of steps) {
        if (theirs) world.places = theirs;
        if (read) form.values = { places: world.places };
        if (read === 'reload') [clicks, draft] = [clicksOf('settings'), new Draft('settings')];
        if (type) {
          if (draft.textOf(form, 'places') === String(form.values.places)) seen = form.values.places;
          draft.type(form, 'places', String(type));
        }
        if (!save || !draft.value.places) continue;

        const edited = { places: Number(draft.textOf(form, 'places')) };
        const notice = draft.conflicts(form, edited, { places: world.places });
        if (notice) {
          assert.ok(notice.includes(`changed to “${world.places}”`) && world.places !== seen);
          seen = world.places;
          continue;
        }
        assert.ok([seen, edited.places].includes(world.places));
        const sent = draft.value;
        world.fates = [...save];
        await sets('UpdateActivity', edited)(clicks, { what: 'Save', done: 'Saved.' });
        if (!messageOf(clicks.value)!.text.startsWith('Saved.')) continue;
        assert.is(world.places, edited.places);
        draft.saved(sent, edited);
        assert.equal(draft.value, {});
      }
    }),
    RUNS,
  );
});

test.run();
