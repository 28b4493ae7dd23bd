// An ESLint rule for the shape of src: imports go down the layers, through an index.ts, and never in a circle
// of files or of folders. The sales import only what the package exports, as a host's features must.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ts from 'typescript';

/** What each layer may import, beside itself. */
const BELOW = {
  core: [],
  web: [],
  adapters: ['core'],
  testing: ['adapters', 'core'],
  server: ['adapters', 'core'],
  sales: ['server', 'adapters'],
  cli: ['sales', 'server', 'adapters', 'core'],
};

function targetOf(file, specifier) {
  // What is in public/ is outside the layers, and imports nothing from them.
  if (!specifier.startsWith('.') || /^(\.\.\/)+public\//.test(specifier)) return undefined;
  const source = resolve(dirname(file), specifier).replace(/\.js$/, '.ts');
  return existsSync(`${source}x`) ? `${source}x` : source;
}

const read = new Map();

/** Type imports count: a circle of types is as hard to read as any. */
function importsOf(file) {
  if (!existsSync(file)) return [];
  const { mtimeMs } = statSync(file);
  if (read.get(file)?.mtimeMs !== mtimeMs) {
    const { importedFiles } = ts.preProcessFile(readFileSync(file, 'utf8'));
    read.set(file, {
      mtimeMs,
      targets: importedFiles.flatMap(({ fileName }) => targetOf(file, fileName) ?? []),
    });
  }
  return read.get(file).targets;
}

/** The entry of `folder`, a file or a subfolder, that holds `path`. */
const entryOf = (folder, path) => join(folder, relative(folder, path).split(sep)[0]);

const filesIn = (entry) =>
  /\.tsx?$/.test(entry)
    ? [entry]
    : readdirSync(entry, { recursive: true }).flatMap((name) =>
        /\.tsx?$/.test(name) ? join(entry, name) : [],
      );

/** A chain of imports among the entries of one folder, in which a subfolder counts as one. */
function pathBetween(from, to, seen = new Set()) {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  const folder = dirname(from);
  for (const next of filesIn(from).flatMap(importsOf)) {
    const rest = next.startsWith(folder + sep) && pathBetween(entryOf(folder, next), to, seen);
    if (rest) return [from, ...rest];
  }
}

/** Every circle, of files or of folders, is one among the entries of the deepest folder that holds all of it. */
function circleThrough(file, target) {
  let folder = dirname(file);
  while (!target.startsWith(folder + sep)) folder = dirname(folder);
  return pathBetween(entryOf(folder, target), entryOf(folder, file));
}

export const importsRule = {
  create(context) {
    const file = context.filename;
    const inSource = (path) => relative(resolve(context.cwd, 'src'), path).split(sep);
    const [layer] = inSource(file);

    function problemWith(target) {
      const [other, ...rest] = inSource(target);
      if (other !== layer) {
        const door =
          layer === 'sales' || (file.endsWith('public.ts') && rest[0] === 'public.ts')
            ? 'public.ts'
            : 'index.ts';
        if (layer === 'sales' && other === 'core')
          return 'Import what the package exports, from adapters/public.ts.';
        if (!BELOW[layer]?.includes(other)) return `${layer} may not import ${other}: imports go down.`;
        return rest.join('/') === door ? undefined : `Import ${other} through its ${door}.`;
      }
      const circle = circleThrough(file, target);
      return (
        circle && `This import makes a circle: ${circle.map((path) => inSource(path).join('/')).join(' → ')}.`
      );
    }

    function check({ source, importKind }) {
      // A page may take the types of what it is sent. Nothing imports a page, so that makes no circle.
      if (layer === 'web' && importKind === 'type') return;
      const target = typeof source?.value === 'string' && targetOf(file, source.value);
      const message = target && problemWith(target);
      if (message) context.report({ node: source, message });
    }
    return {
      'ImportDeclaration, ImportExpression, TSImportType, ExportNamedDeclaration, ExportAllDeclaration':
        check,
    };
  },
};
