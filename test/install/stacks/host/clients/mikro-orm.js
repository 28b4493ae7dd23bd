import { EntitySchema, MikroORM } from '@mikro-orm/postgresql';
import { postgresOptions } from 'breakwater';

const id = { type: 'integer', primary: true };
const Studio = new EntitySchema({ name: 'Studio', properties: { id, name: { type: 'text' } } });
const Note = new EntitySchema({ name: 'Note', properties: { id, text: { type: 'text' } } });
const Film = new EntitySchema({
  name: 'Film',
  properties: { id, title: { type: 'text' }, studio: { kind: 'm:1', entity: () => Studio } },
});

const orm = await MikroORM.init({
  ...postgresOptions(process.env.DATABASE_URL),
  entities: [Studio, Film, Note],
});

export const database = { orm };

const add = (title, em) => em.insert(Film, { title, studio: 1 });

export const store = {
  films: async (ids, em) => (await em.find(Film, ids)).map(({ id, title }) => ({ id, title })),
  film: (id, em) => em.findOne(Film, id),
  credits: async (ids, em) =>
    (await em.find(Film, ids, { populate: ['studio'] })).map(({ id, studio }) => ({
      id,
      studio: studio.name,
    })),
  notes: async (ids, em) => (await em.find(Note, ids)).map(({ id, text }) => ({ id, text })),
  setTenant: (tenant, em) => em.execute(`select set_config('app.tenant', ?, true)`, [tenant]),
  add,
  addInTransaction: (title, em) => em.transactional((inner) => add(title, inner)),
};
