import { type Instance, pageRoutes, type Route } from '../server/public.js';

/** The routes of the page whose source is in `src/web/<name>` and whose frame and styles are in `public/<name>`. */
export const salesPage = (instance: Instance, name: string): Record<string, Route> =>
  pageRoutes(instance, name, {
    folder: new URL(`../../public/${name}/`, import.meta.url),
    script: new URL(`../../dist/web/${name}/main.js`, import.meta.url),
  });
