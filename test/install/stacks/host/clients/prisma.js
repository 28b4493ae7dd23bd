import { PrismaPg } from '@prisma/adapter-pg';
import { adaptPrisma, createPool } from 'breakwater';
import { PrismaClient } from './generated/client.ts';

const pool = createPool({ connectionString: process.env.DATABASE_URL });
const prisma = adaptPrisma(new PrismaClient({ adapter: new PrismaPg(pool) }));

export const database = { pool };

const add = async (client, title) => (await client.film.create({ data: { title } })).id;

export const store = {
  films: (ids) => prisma.film.findMany({ where: { id: { in: ids } } }),
  film: (id) => prisma.film.findUnique({ where: { id } }),
  async credits(ids) {
    const films = await prisma.film.findMany({ where: { id: { in: ids } }, include: { studio: true } });
    return films.map(({ id, studio }) => ({ id, studio: studio.name }));
  },
  // Prisma merges these calls, and must not merge two tenants' ones.
  notes: async (ids) =>
    (await Promise.all(ids.map((id) => prisma.note.findUnique({ where: { id } })))).filter(Boolean),
  setTenant: (tenant) => prisma.$executeRaw`select set_config('app.tenant', ${tenant}, true)`,
  add: (title) => add(prisma, title),
  addInTransaction: (title) => prisma.$transaction((tx) => add(tx, title)),
};
