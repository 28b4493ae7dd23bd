import { createPool } from 'breakwater';
import { Kysely, PostgresDialect, sql } from 'kysely';

const pool = createPool({ connectionString: process.env.DATABASE_URL });
const db = new Kysely({ dialect: new PostgresDialect({ pool }) });

export const database = { pool };

const add = async (client, title) =>
  (await client.insertInto('film').values({ title }).returning('id').executeTakeFirstOrThrow()).id;

export const store = {
  films: (ids) => db.selectFrom('film').selectAll().where('id', 'in', ids).execute(),
  film: (id) => db.selectFrom('film').selectAll().where('id', '=', id).executeTakeFirst(),
  credits: (ids) =>
    db
      .selectFrom('film')
      .innerJoin('studio', 'studio.id', 'film.studio_id')
      .select(['film.id', 'studio.name as studio'])
      .where('film.id', 'in', ids)
      .execute(),
  notes: (ids) => db.selectFrom('note').selectAll().where('id', 'in', ids).execute(),
  setTenant: (tenant) => sql`select set_config('app.tenant', ${tenant}, true)`.execute(db),
  add: (title) => add(db, title),
  addInTransaction: (title) => db.transaction().execute((tx) => add(tx, title)),
};
