import { defineSalesFeature } from '../shared/feature.js';
import { audit } from './audit.js';
import { makeDraws } from './make-draws.js';
import { serveLines, sweepHolds } from './upkeep.js';

/** The inventory has no resolvers. The other features make claims on it. */
export const inventory = defineSalesFeature({
  name: 'inventory',
  jobs: { 'sweep holds': sweepHolds, 'make draws': makeDraws, 'serve lines': serveLines },
  audit,
});
