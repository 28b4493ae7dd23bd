import { migrate } from '../app/database.js';
import { connectDatabase } from '../app/server/connect.js';
import { readSettings } from '../app/server/settings.js';

export async function migrateOnly(): Promise<void> {
  const orm = await connectDatabase(readSettings(process.env, ['DATABASE_URL']), migrate);
  await orm.close();
  console.log('The database is up to date.');
}
