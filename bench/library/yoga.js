// The plugin, in the place of Yoga's response cache in ../peers/yoga-cache.js.
import { serveSchema } from '../peers/shared/yoga.js';
import { breakwater, schema } from './app.js';

serveSchema({ schema, plugins: [breakwater] });
