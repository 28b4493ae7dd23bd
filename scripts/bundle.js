// Puts into dist/ what the product needs of other people's packages, so that those need not be installed.
// GraphiQL and OpenTelemetry's SDK would take 34 MB, of which the server uses three.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';

const GRAPHIQL = '@graphql-yoga/render-graphiql';

export const BUNDLED = [
  'preact',
  'oauth4webapi',
  GRAPHIQL,
  '@opentelemetry/core',
  '@opentelemetry/exporter-trace-otlp-http',
  '@opentelemetry/exporter-trace-otlp-proto',
  '@opentelemetry/resources',
  '@opentelemetry/sdk-trace-base',
];

/** Each src/web/<page>/main.tsx or main.ts becomes dist/web/<page>/main.js. */
const pages = (sources) => ({
  entryPoints: sources.filter((file) => /^src.web.[\w-]+.main\.tsx?$/.test(file)),
  outbase: 'src/web',
  outdir: 'dist/web',
  target: 'es2022',
  minify: true,
});

/** It replaces what tsc made of the one module that imports the SDK. The API is shared with the engine. */
const TRACING = {
  entryPoints: ['src/server/observe/tracing.ts'],
  outfile: 'dist/server/observe/tracing.js',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['@opentelemetry/api'],
};

/** Each file's export in the package. */
const GRAPHIQL_PARTS = {
  'graphiql.js': 'js',
  'graphiql.css': 'css',
  'editorWorkerService.worker.js': 'editorWorkerService',
  'json.worker.js': 'jsonWorker',
  'graphql.worker.js': 'graphqlWorker',
};

/** Gives the file that they came from. A full build has removed those of the build before. */
function compressGraphiql(require) {
  const source = join(dirname(require.resolve(GRAPHIQL)), 'graphiql.js');
  mkdirSync('dist/web/vendor', { recursive: true });
  for (const [file, name] of Object.entries(GRAPHIQL_PARTS)) {
    const path = `dist/web/vendor/${file}.gz`;
    if (!existsSync(path)) writeFileSync(path, gzipSync(require(source)[name]));
  }
  return source;
}

function writeLicences(inputs) {
  const folders = inputs.flatMap(
    (path) => /.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(path)?.[0] ?? [],
  );
  const sections = [...new Set(folders)].map((folder) => {
    const read = (file) => readFileSync(join(folder, file), 'utf8');
    const { name, version } = JSON.parse(read('package.json'));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    if (files.length === 0) throw new Error(`${name} is bundled, and has no licence file to go with it.`);
    return `===== ${name} ${version} =====\n\n${files.map(read).join('\n')}`;
  });
  writeFileSync('dist/THIRD-PARTY-LICENSES.txt', sections.sort().join('\n'));
}

/** Gives an exit status. `root` has esbuild and the bundled packages in its node_modules. */
export function bundle(sources, root = '.') {
  const require = createRequire(resolve(root, 'package.json'));
  const common = {
    nodePaths: [resolve(root, 'node_modules')],
    bundle: true,
    format: 'esm',
    metafile: true,
    logLevel: 'warning',
  };
  try {
    const builds = [pages(sources), TRACING].map((own) =>
      require('esbuild').buildSync({ ...common, ...own }),
    );
    writeLicences([
      ...builds.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
      compressGraphiql(require),
    ]);
    return 0;
  } catch (error) {
    // esbuild has printed its own.
    if (!error.errors) throw error;
    return 1;
  }
}
