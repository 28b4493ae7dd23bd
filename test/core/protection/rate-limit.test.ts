import * as assert from 'uvu/assert';
import { suite } from '../../support/index.js';
import { notesDatabase, startLibrary } from '../library.js';

const test = suite('@rateLimit');

/** How many of ten calls, sent to two instances in turn, each caller is allowed. */
async function allowed(options, callers = [{ user: 'ada' }]) {
  const database = await notesDatabase();
  const instances = [await startLibrary(database, options), await startLibrary(database, options)];
  const counts = callers.map(() => 0);
  for (let call = 0; call < 10; call++) {
    for (const [index, caller] of callers.entries()) {
      const { errors } = await instances[call % 2].gql('{ limited }', caller);
      if (errors) assert.is(errors[0].extensions.code, 'RATE_LIMITED');
      else counts[index]++;
    }
  }
  return counts;
}

test('each user, or each address when signed out, has one allowance over all instances', async () => {
  const address = ({ request }) => request.headers.get('x-address');
  const from = (value) => ({ headers: { 'x-address': value } });
  assert.equal(await allowed({ address }, [{ user: 'a', ...from('a') }, from('a'), from('b')]), [3, 3, 3]);
});

test('without Redis each instance counts for itself', async () => {
  assert.equal(await allowed({ redis: undefined }), [6]);
});

test('it can be turned off', async () => {
  assert.equal(await allowed({ rateLimit: false }), [10]);
});

test.run();
