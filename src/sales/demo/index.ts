import { type Development, parameter, type Route, developmentFor, writeJson } from '../../server/public.js';
import { salesPage } from '../pages.js';
import { defineSalesFeature } from '../shared/feature.js';
import { graphiqlTabs } from './graphiql-tabs.js';
import { addSampleData } from './sample-data.js';

/** A stand-in for the sign-in that a real site has. */
const guestRoutes = (development: Development): Record<string, Route> => ({
  async '/sale/guest'(request, response) {
    if (!developmentFor(request, development)) {
      return writeJson(response, 403, { message: 'Guests can sign in only on localhost or 127.0.0.1.' });
    }
    const id = parameter(request, 'id') ?? '';
    if (!/^\w{1,40}$/.test(id)) {
      return writeJson(response, 400, { message: 'id must be 1 to 40 letters or digits.' });
    }
    writeJson(response, 200, { token: await development.tokenFor(`guest-${id}`) });
  },
});

export const demo = defineSalesFeature({
  name: 'demo',
  graphiqlTabs,
  addSampleData,
  routes: (instance) => ({
    ...salesPage(instance, 'admin'),
    ...((instance.development || instance.settings.SALE_PAGE) && salesPage(instance, 'sale')),
    ...(instance.development && guestRoutes(instance.development)),
  }),
});
