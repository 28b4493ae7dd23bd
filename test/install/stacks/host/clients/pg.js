import { createPool } from 'breakwater';

const pool = createPool({ connectionString: process.env.DATABASE_URL });

export const database = { pool };

const rows = async (text, values, client = pool) => (await client.query(text, values)).rows;
const add = async (title, client) =>
  (await rows('insert into film (title) values ($1) returning id', [title], client))[0].id;

export const store = {
  films: (ids) => rows('select id, title from film where id = any($1)', [ids]),
  film: async (id) => (await rows('select title from film where id = $1', [id]))[0],
  credits: (ids) =>
    rows(
      'select film.id, name as studio from film join studio on studio.id = studio_id where film.id = any($1)',
      [ids],
    ),
  notes: (ids) => rows('select id, text from note where id = any($1)', [ids]),
  setTenant: (tenant) => pool.query(`select set_config('app.tenant', $1, true)`, [tenant]),
  add: (title) => add(title, pool),
  async addInTransaction(title) {
    const client = await pool.connect();
    try {
      await client.query('BEGIN');
      const id = await add(title, client);
      await client.query('COMMIT');
      return id;
    } finally {
      client.release();
    }
  },
};
