// A shell takes the quotes off NAME="value", but `docker run --env-file` keeps them. A secret with its quotes
// still looks like a secret, so it would start the server and then match nothing.
import { SetupError } from '../core/index.js';
import type { Configured } from './features/feature.js';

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
export function configureUnquoted(
  configure: (env: NodeJS.ProcessEnv) => Configured | undefined,
  env: NodeJS.ProcessEnv,
): Configured {
  // A copy such as `{ ...env }` reads every variable, each straight after asking for its descriptor.
  let listed = false;
  let copying: string | symbol | undefined;
  const watched = new Proxy(env, {
    ownKeys(target) {
      listed = true;
      return Reflect.ownKeys(target);
    },
    getOwnPropertyDescriptor(target, name) {
      if (listed) copying = name;
      return Reflect.getOwnPropertyDescriptor(target, name);
    },
    get(target, name: string) {
      if (name !== copying && Object.hasOwn(target, name)) refuseQuotes(name, target[name]);
      copying = undefined;
      return target[name];
    },
  });
  const configured = configure(watched) ?? {};
  const secrets = new Set(configured.secrets?.map((secret) => secret?.trim()));
  for (const [name, value = ''] of Object.entries(env))
    if (secrets.has(value.trim())) refuseQuotes(name, value);
  return configured;
}
