import DataLoader from 'dataloader';
import { filmsById, reviewsByFilm } from './batches.js';

export const createLoaders = () => ({
  film: new DataLoader(filmsById),
  reviews: new DataLoader(reviewsByFilm),
});

export type Context = { userId?: string; loaders: ReturnType<typeof createLoaders> };
