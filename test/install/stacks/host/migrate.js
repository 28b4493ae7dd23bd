import { trackTableSql, upgradeSql } from 'breakwater';
import pg from 'pg';

const statements = [
  `create table studio (id serial primary key, name text not null)`,
  `create table film (id serial primary key, title text not null, studio_id int not null default 1 references studio)`,
  `create table note (tenant text, id int, text text not null, primary key (tenant, id))`,
  `insert into studio (name) values ('Old studio')`,
  `insert into film (title) select 'Film ' || n from generate_series(1, 1000) n`,
  `insert into note values ('north', 1, 'Of north'), ('south', 1, 'Of south')`,
  `alter table note enable row level security, force row level security`,
  `create policy own on note using (tenant = current_setting('app.tenant', true))`,
  ...upgradeSql(),
  ...['studio', 'film', 'note'].flatMap((table) => trackTableSql({ table })),
];

const client = new pg.Client(process.env.DATABASE_URL);
await client.connect();
for (const statement of statements) await client.query(statement);
await client.end();
