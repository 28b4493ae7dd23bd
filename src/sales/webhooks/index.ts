import { type Configured, type FeatureMetric, type Job } from '../../server/public.js';
import { defineSalesFeature } from '../shared/feature.js';
import { numberEvents } from '../events/jobs.js';
import { readRetention } from '../events/retention.js';
import { autocommit } from '../shared/autocommit.js';
import { pruneContacts } from './contacts.js';
import { STATUSES, type WebhookStatus } from './cursors.js';
import * as entities from './entities.js';
import { migrations } from './migrations.js';
import { registerReceivers } from './register.js';
import { Sender } from './sender.js';
import { readWebhookSettings } from './settings.js';

function configure(env: NodeJS.ProcessEnv): Configured {
  const { receivers, secrets } = readWebhookSettings(env);
  const owedSeconds = readRetention(env).owedDays * 24 * 3600;
  const names = receivers.map(({ name }) => name);
  const senders = receivers.map((receiver) => new Sender(receiver, receivers));
  let statuses: WebhookStatus[] = [];

  const ofStatus = (help: string, key: 'backlog' | 'lagSeconds'): FeatureMetric => ({
    help,
    read: () =>
      statuses
        .filter(({ receiver }) => names.includes(receiver))
        .map((status) => ({ labels: { receiver: status.receiver }, value: status[key] })),
  });
  const metrics: Configured['metrics'] = {
    webhook_lag_seconds: ofStatus('Age of the next event that is due to the receiver.', 'lagSeconds'),
    webhook_backlog_events: ofStatus('Events that the receiver has not taken.', 'backlog'),
    // Also for a receiver that this instance does not name, which may have been left out by mistake.
    webhook_retention_used_ratio: {
      help: 'Age of the next event that is due to the receiver, as a share of the time for which it is kept.',
      read: () =>
        statuses.map(({ receiver, lagSeconds }) => ({
          labels: { receiver },
          value: lagSeconds / owedSeconds,
        })),
    },
    webhook_attempts_total: {
      help: 'Webhooks that this instance has sent, by how they ended.',
      read: () =>
        senders.flatMap(({ receiver, counts }) =>
          Object.entries(counts).map(([outcome, value]) => ({
            labels: { receiver: receiver.name, outcome },
            value,
          })),
        ),
    },
  };

  // On every instance, so that the alert does not depend on the one that should be sending.
  const measure: Job = {
    everyMs: receivers.length > 0 ? 5000 : 60_000,
    async run({ breakwater }) {
      statuses = await autocommit<WebhookStatus>(breakwater, STATUSES);
    },
  };
  // A job for each, so that no receiver waits for another. Two senders at once only send some events twice.
  const sending = senders.map((sender): [string, Job] => [
    `send webhooks to ${sender.receiver.name}`,
    { everyMs: 250, lease: true, run: (instance, signal) => sender.run(instance, signal) },
  ]);
  return {
    secrets,
    metrics,
    jobs: { ...Object.fromEntries(sending), 'measure webhooks': measure },
    async start(instance) {
      if (receivers.length === 0) return;
      // What was written while no instance ran is from before now.
      await numberEvents(instance.breakwater);
      await registerReceivers(instance.breakwater, receivers);
      await measure.run(instance, instance.stopped);
    },
  };
}

export const webhooks = defineSalesFeature({
  name: 'webhooks',
  entities,
  migrations,
  jobs: {
    'prune webhook contacts': {
      everyMs: 60_000,
      lease: true,
      run: ({ breakwater }) => pruneContacts(breakwater),
    },
  },
  configure,
});
