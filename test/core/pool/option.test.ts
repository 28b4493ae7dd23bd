/** The option `pool`, and the settings that `createPool` takes. */
import pg from 'pg';
import * as assert from 'uvu/assert';
import { entityLoader, useBreakwater } from '../../../src/adapters/index.js';
import { createPool } from '../../../src/core/index.js';
import { poolConfig } from '../../../src/core/pool/config.js';
import { adaptPrisma } from '../../../src/core/pool/prisma.js';
import { suite } from '../../support/index.js';
import { bikeEntity } from '../hosts/host.js';
import { assertPromisesOnPool } from './host.js';

const test = suite('the option pool');

test("a host's own statements are cached, checked, made once and rolled back", () => assertPromisesOnPool());

test('a mistake stops the start, and says what to give', () => {
  const start = (options) => () => useBreakwater({ user: () => null, ...options });
  const pool = createPool({ host: '127.0.0.1' });
  assert.throws(start({}), /Give the option orm, a MikroORM instance, or the option pool/);
  assert.throws(start({ pool, orm: {} }), /not both/);
  assert.throws(start({ pool: new pg.Pool() }), /must come from createPool/);
  assert.throws(
    start({ pool, loaders: { bike: entityLoader(bikeEntity()) } }),
    /loaders.bike is an entityLoader/,
  );
  for (const settings of [pool, 'postgres://127.0.0.1'])
    assert.throws(() => createPool(settings), /takes a pg.Pool's settings/);
  assert.throws(() => new pg.Pool(pool).connect(), /two copies/);
  assert.throws(() => adaptPrisma({}), /takes a PrismaClient/);
});

test("as in pg, the connection string counts first, and the host's other settings stand", () => {
  const ssl = { ca: 'own' };
  const { config, timeouts } = poolConfig(
    {
      connectionString: 'postgres://ada@127.0.0.1/shop?schema=public&lock_timeout=7',
      database: 'other',
      password: 'secret',
      ssl,
      statement_timeout: false,
      options: '-c idle_in_transaction_session_timeout=9',
    },
    {},
  );
  assert.equal(
    [config.database, config.password, config.ssl, config.stream],
    ['shop', 'secret', ssl, undefined],
  );
  assert.equal(timeouts, { statement_timeout: 0, lock_timeout: '7' });
});

test.run();
