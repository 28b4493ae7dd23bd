import { createPool } from 'breakwater';
import { eq, inArray, sql } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/node-postgres';
import { integer, pgTable, serial, text } from 'drizzle-orm/pg-core';

const pool = createPool({ connectionString: process.env.DATABASE_URL });
const db = drizzle(pool);

export const database = { pool };

const studio = pgTable('studio', { id: serial(), name: text() });
const film = pgTable('film', { id: serial(), title: text(), studioId: integer('studio_id') });
const note = pgTable('note', { id: integer(), text: text() });

const add = async (client, title) => (await client.insert(film).values({ title }).returning())[0].id;

export const store = {
  films: (ids) => db.select().from(film).where(inArray(film.id, ids)),
  film: async (id) => (await db.select().from(film).where(eq(film.id, id)))[0],
  credits: (ids) =>
    db
      .select({ id: film.id, studio: studio.name })
      .from(film)
      .innerJoin(studio, eq(studio.id, film.studioId))
      .where(inArray(film.id, ids)),
  notes: (ids) => db.select().from(note).where(inArray(note.id, ids)),
  setTenant: (tenant) => db.execute(sql`select set_config('app.tenant', ${tenant}, true)`),
  add: (title) => add(db, title),
  addInTransaction: (title) => db.transaction((tx) => add(tx, title)),
};
