import { defineLoader, type Loaders } from 'breakwater';
import { filmsById, reviewsByFilm } from './batches.js';

export const loaders = {
  film: defineLoader({ name: 'film', reads: { table: 'film', by: 'id', key: 'integer' }, load: filmsById }),
  reviews: defineLoader({
    name: 'reviews',
    reads: { table: 'review', by: 'film_id', key: 'integer' },
    load: reviewsByFilm,
  }),
};

export type Context = { userId?: string; loaders: Loaders<typeof loaders> };
