import { SetupError } from '../../core/index.js';
import { configureUnquoted } from '../quotes.js';
import { gather } from './combine.js';
import { checkJobs, type Configured, type Feature } from './feature.js';

const PARTS = ['secrets', 'start', 'jobs', 'metrics'];

/** What all the features make of the environment, with the jobs that they have in any case. */
export function configureFeatures(
  features: readonly Feature[],
  env: NodeJS.ProcessEnv,
): Required<Configured> {
  // As with the server's own settings, a blank variable counts as unset.
  const given = Object.fromEntries(Object.entries(env).filter(([, value]) => value?.trim()));
  const configured = new Map(
    features.map((feature) => [feature, configureUnquoted((own) => feature.configure?.(own), given)]),
  );
  for (const [{ name }, parts] of configured) {
    const unknown = Object.keys(parts).find((part) => !PARTS.includes(part));
    if (unknown)
      throw new SetupError(
        `Feature ${name}: configure gave "${unknown}", which is none of ${PARTS.join(', ')}.`,
      );
    checkJobs(name, parts.jobs);
  }
  return {
    secrets: [...configured.values()].flatMap(({ secrets = [] }) => secrets),
    async start(instance) {
      for (const parts of configured.values()) await parts.start?.(instance);
    },
    jobs: gather(features, 'job', (feature) =>
      [feature, configured.get(feature)!].flatMap(({ jobs = {} }) => Object.entries(jobs)),
    ),
    metrics: gather(features, 'metric', (feature) => Object.entries(configured.get(feature)!.metrics ?? {})),
  };
}
