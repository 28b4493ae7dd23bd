import { moveWebhook, removeWebhook, webhookStatuses } from '../sales/index.js';
import { readSettings, type Settings } from '../server/index.js';
import { privateDatabaseUrl } from './services/index.js';

function databaseSettings(): Settings {
  const settings = readSettings(process.env, ['DATABASE_URL']);
  settings.DATABASE_URL ??= privateDatabaseUrl(process.cwd());
  return settings;
}

export async function listWebhooks(): Promise<void> {
  const statuses = await webhookStatuses(databaseSettings());
  if (statuses.length === 0)
    console.log('No instance has been started with WEBHOOK_URLS or a WEBHOOK_URL_<NAME>.');
  for (const { receiver, backlog, lagSeconds, failures, lastFailure, stopped } of statuses) {
    const behind = backlog === 0 ? 'up to date' : `${backlog} to send, ${Math.round(lagSeconds)} s behind`;
    const failed = failures > 0 ? `, try ${failures} failed: ${lastFailure}` : '';
    console.log(`${receiver}  ${behind}${failed}${stopped ? ', stopped until its cursor is moved' : ''}`);
  }
}

export async function moveCursor(receiver: string, to: string): Promise<void> {
  await moveWebhook(databaseSettings(), receiver, to);
  await listWebhooks();
}

export async function removeCursor(receiver: string): Promise<void> {
  await removeWebhook(databaseSettings(), receiver);
  console.log('Removed. No events are kept for it.');
}
