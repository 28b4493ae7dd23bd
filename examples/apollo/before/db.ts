import { drizzle } from 'drizzle-orm/node-postgres';
import { integer, pgTable, serial, text } from 'drizzle-orm/pg-core';
import { Pool } from 'pg';

export const pool = new Pool({ connectionString: process.env.DATABASE_URL });
export const db = drizzle(pool);

export const films = pgTable('film', { id: serial().primaryKey(), title: text().notNull() });

export const reviews = pgTable('review', {
  id: serial().primaryKey(),
  filmId: integer('film_id').notNull(),
  author: text().notNull(),
  text: text().notNull(),
});
