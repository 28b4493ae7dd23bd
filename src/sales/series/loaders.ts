import { entityLoader } from '../../adapters/index.js';
import { pagesOf } from '../shared/pages.js';
import { Series } from './entities.js';

export const series = entityLoader(Series, 'id', { name: 'series', shared: true });

export const seriesPage = pagesOf('seriesPage', 'series');
