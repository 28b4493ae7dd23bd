import * as assert from 'uvu/assert';
import { withoutSecrets } from '../../../src/core/directives/secret-arguments.js';
import { suite } from '../../support/suite.js';

const test = suite('secretArguments');

const infoWith = (extensions) => ({
  fieldName: 'buy',
  parentType: { getFields: () => ({ buy: { extensions } }) },
});
const info = infoWith({ secretArguments: ['code'] });

test('a secret is left out at any depth, and the arguments themselves stay as they are', () => {
  const given = () => ({ code: 'a', at: new Date(0), items: [{ id: 1, code: ['b'] }, { id: 2 }] });
  const args = given();
  assert.equal(withoutSecrets(args, info), { at: new Date(0), items: [{ id: 1 }, { id: 2 }] });
  assert.equal(args, given());
  assert.equal(withoutSecrets({ input: Object.assign(Object.create(null), { code: 'c' }) }, info), {
    input: {},
  });
});

test('a call that gives no secret gets its own arguments back', () => {
  for (const args of [{ id: 1 }, { code: null }, { items: [{ id: 1, code: undefined }] }])
    assert.is(withoutSecrets(args, info), args);
  const undeclared = { code: 'a' };
  assert.is(withoutSecrets(undeclared, infoWith({})), undeclared);
});

test.run();
