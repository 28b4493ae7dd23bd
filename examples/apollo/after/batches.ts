import { inArray } from 'drizzle-orm';
import { db, films, reviews } from './db.js';

export async function filmsById(ids: readonly number[]) {
  const rows = await db.select().from(films).where(inArray(films.id, ids));
  return ids.map((id) => rows.find((film) => film.id === id) ?? null);
}

export async function reviewsByFilm(ids: readonly number[]) {
  const rows = await db.select().from(reviews).where(inArray(reviews.filmId, ids)).orderBy(reviews.id);
  return ids.map((id) => rows.filter((review) => review.filmId === id));
}
