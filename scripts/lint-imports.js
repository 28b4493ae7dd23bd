// An ESLint rule for the shape of src: imports go down the layers, through an index.ts, and never in a circle.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import ts from 'typescript';

/** What each layer may import, beside itself. */
const BELOW = {
  core: [],
  web: [],
  adapters: ['core'],
  testing: ['adapters', 'core'],
  server: ['adapters', 'core'],
  sales: ['server', 'adapters', 'core'],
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

function pathBetween(from, to, seen = new Set()) {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const next of importsOf(from)) {
    const rest = pathBetween(next, to, seen);
    if (rest) return [from, ...rest];
  }
}

export const importsRule = {
  create(context) {
    const file = context.filename;
    const inSource = (path) => relative(resolve(context.cwd, 'src'), path).split(sep);
    const [layer] = inSource(file);

    function problemWith(target) {
      const [other, ...rest] = inSource(target);
      if (other !== layer && !BELOW[layer]?.includes(other))
        return `${layer} may not import ${other}: imports go down.`;
      if (
        other !== layer &&
        rest.join('/') !== (file.endsWith('public.ts') && rest[0] === 'public.ts' ? 'public.ts' : 'index.ts')
      )
        return `Import ${other} through its index.ts.`;
      const circle = pathBetween(target, file);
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
