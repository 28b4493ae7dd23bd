import { join } from 'node:path';
import * as services from '../../../src/cli/services/index.js';
import { onCleanup } from '../cleanup.js';
import { ROOT, type SharedServices } from '../environment.js';
import { copyContents, preparePostgres, TEST_SETTINGS } from './prepared-postgres.js';

/** Starts the Postgres and Redis that all test files share, inside `folder`. Ended on cleanup. */
export async function startSharedServices(folder: string): Promise<SharedServices> {
  const postgresBin = await services.ensurePostgres(services.postgresHome(ROOT), console.log);
  const redisProgram = await services.ensureRedis(services.stateFolder(ROOT), console.log);

  const preparedFolder = join(folder, 'prepared');
  await preparePostgres(postgresBin, preparedFolder);
  await copyContents(preparedFolder, join(folder, 'postgres'));
  const postgres = await services.startPostgres({
    bin: postgresBin,
    folder: join(folder, 'postgres'),
    settings: {
      ...TEST_SETTINGS,
      max_connections: 500,
      shared_buffers: '128MB',
      'pg_stat_statements.max': 20_000,
    },
  });
  onCleanup(postgres.crash);

  const redis = await services.startRedis({ program: redisProgram, folder: join(folder, 'redis') });
  onCleanup(redis.crash);
  return { adminUrl: postgres.url, redisUrl: redis.url, postgresBin, redisProgram, preparedFolder };
}
