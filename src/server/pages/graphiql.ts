import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { asset, pageAssets, pageFrame, PUBLIC } from './assets.js';
import { type Development, developmentFor } from './development.js';
import { type Route, writeJson } from './page.js';
import type { PageHost } from './sign-in.js';

const FILES = {
  folder: new URL('graphiql/', PUBLIC),
  script: new URL('../../../dist/web/graphiql/main.js', import.meta.url),
};

/** Monaco writes its own styles, and the fonts are inside the style sheet. Nothing comes from another host. */
const POLICY =
  "default-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; font-src data:; img-src 'self' data:; " +
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/** The build puts them there, compressed. Served apart from the page, their 9 MB stay in the browser's cache. */
const FOLDER = new URL('../../../dist/web/vendor/', import.meta.url);
const PARTS = [
  'graphiql.js',
  'graphiql.css',
  'editorWorkerService.worker.js',
  'json.worker.js',
  'graphql.worker.js',
];

const part = async (file: string): Promise<Buffer> =>
  promisify(gunzip)(await readFile(new URL(`${file}.gz`, FOLDER)));

export interface GraphiqlTab {
  query: string;
  variables?: object;
  /** Whose token it needs. */
  as?: 'userToken' | 'adminToken';
  headers?: Record<string, string>;
  /** Under `breakwater dev`: variables that name the sample data. */
  development?: { variables?: object };
}

const json = (value?: object): string =>
  value && Object.keys(value).length > 0 ? JSON.stringify(value, null, 2) : '';

/** Tokens are given beside the tabs, never in their headers, which are the visitor's to edit. */
function setup(tabs: Record<string, GraphiqlTab>, development?: Development): object {
  const hint = (as: GraphiqlTab['as']): string =>
    as && !development ? `# First sign in above${as === 'adminToken' ? ', as an admin' : ''}.\n` : '';
  const given = Object.keys(tabs).length > 0 ? tabs : { Start: { query: 'query Start {\n  __typename\n}' } };
  const samples = Object.entries<GraphiqlTab>(given).map(([title, tab]) => ({
    id: title,
    title,
    query: `${hint(tab.as)}${tab.query}\n`,
    variables: json({ ...tab.variables, ...(development && tab.development?.variables) }),
    headers: json(tab.headers),
    token: development?.[tab.as ?? 'userToken'],
  }));
  return { token: development?.userToken, samples };
}

export const graphiqlPage = (instance: PageHost): Route => pageFrame(instance, FILES, POLICY);

export const graphiqlRoutes = (
  tabs: Record<string, GraphiqlTab>,
  development?: Development,
): Record<string, Route> => ({
  ...pageAssets('graphiql', FILES),
  ...Object.fromEntries(
    PARTS.map((file) => [`/assets/vendor/${file}`, asset(file, () => part(file), POLICY)]),
  ),
  '/graphiql/setup': (request, response) =>
    writeJson(response, 200, setup(tabs, developmentFor(request, development))),
});
