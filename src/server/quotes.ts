// A shell takes the quotes off NAME="value", but `docker run --env-file` keeps them. A secret with its quotes
// still looks like a secret, so it would start the server and then match nothing.
import { SetupError } from '../core/index.js';

const QUOTED = /^\s*(".*"|'.*'|[“„].*[”“]|‘.*’)\s*$/s;

export function refuseQuotes(name: string, value: string | undefined): void {
  if (value !== undefined && QUOTED.test(value))
    throw new SetupError(
      `${name} begins and ends with a quote. Take the quotes off: docker run --env-file, for one, keeps them as part of the value.`,
    );
}

/**
 * Calls a feature's `configure`, and refuses any variable of that feature's that is in quotes. The environment also
 * holds other programs' variables, which may be. So a variable counts as the feature's when the feature reads it
 * by name, or lists its value among its secrets.
 */
export function configureUnquoted<Configured extends { secrets?: readonly string[] }>(
  configure: (env: NodeJS.ProcessEnv) => Configured | undefined,
  env: NodeJS.ProcessEnv,
): Partial<Configured> {
  const read = new Set<string>();
  let listed = false;
  const configured: Partial<Configured> =
    configure(
      new Proxy(env, {
        ownKeys(target) {
          listed = true;
          return Reflect.ownKeys(target);
        },
        get(target, name: string) {
          read.add(name);
          return target[name];
        },
      }),
    ) ?? {};
  // A copy such as `{ ...env }` reads every variable, and says nothing of which are the feature's.
  const copied = listed && Object.keys(env).every((name) => read.has(name));
  const secrets = new Set(configured.secrets?.map((secret) => secret?.trim()));
  for (const [name, value = ''] of Object.entries(env))
    if ((read.has(name) && !copied) || secrets.has(value.trim())) refuseQuotes(name, value);
  return configured;
}
