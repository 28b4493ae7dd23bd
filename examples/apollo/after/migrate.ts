import { trackTableSql, upgradeSql } from 'breakwater';
import { pool } from './db.js';

const statements = [
  `create table if not exists film (id serial primary key, title text not null unique)`,
  `create table if not exists review (
    id serial primary key, film_id int not null references film, author text not null, text text not null)`,
  `create index if not exists review_film on review (film_id)`,
  `insert into film (title) values ('Metropolis'), ('Nosferatu') on conflict do nothing`,
  ...upgradeSql(),
  ...trackTableSql({ table: 'film', by: ['id'] }),
  ...trackTableSql({ table: 'review', by: ['film_id'] }),
];

for (const statement of statements) await pool.query(statement);
await pool.end();
