import * as assert from 'uvu/assert';
import { createDatabase, spawnNode, suite } from '../../support/index.js';

/** By their names in host/prisma-cases.js. */
const CASES = {
  merging: 'transactions that resume in one tick each see their own row, and nobody else does',
  unadapted: 'a client without adaptPrisma is refused, wherever it is used',
  nesting: 'an inner transaction rolls back alone, and a stricter isolation level is refused',
};

export function testPrisma(installed: () => Promise<string>): void {
  const test = suite('Prisma');
  for (const [name, title] of Object.entries(CASES)) {
    test(title, async () => {
      const { url } = await createDatabase({ empty: true });
      const options = { cwd: await installed(), env: { DATABASE_URL: url } };
      for (const args of [['host/migrate.js'], ['host/prisma-cases.js', name]])
        assert.is((await spawnNode(args, options).exited()).code, 0);
    });
  }
  test.run();
}
