import { entityLoader } from '../../adapters/public.js';
import { pagesOf } from '../shared/pages.js';
import { Series } from '../model/series.js';

export const series = entityLoader(Series, 'id', { name: 'series', shared: true });

export const seriesPage = pagesOf('seriesPage', 'series');
