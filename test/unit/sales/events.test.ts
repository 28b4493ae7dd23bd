import { createHash } from 'node:crypto';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { events } from '../../../src/sales/events/index.js';
import { webhooks } from '../../../src/sales/webhooks/index.js';
import { TIMEOUT_MS } from '../../../src/sales/webhooks/post.js';
import { retryInMs } from '../../../src/sales/webhooks/retry.js';
import { readWebhookSettings } from '../../../src/sales/webhooks/settings.js';

const KEY = Buffer.alloc(32, 7).toString('base64');
const WEBHOOK_SECRETS = `whsec_${KEY}`;
const OTHER_SECRET = `whsec_${Buffer.alloc(32, 8).toString('base64')}`;
const ONE = { WEBHOOK_URLS: 'https://shop.example/one', WEBHOOK_SECRETS };

test('the SQL of a released migration never changes', async () => {
  const checksums = {};
  for (const { name, class: Migration } of [events, webhooks].flatMap(({ migrations }) => migrations)) {
    const migration = new Migration();
    await migration.up();
    checksums[name] = createHash('sha256').update(migration.getQueries().join(';')).digest('hex');
  }
  assert.equal(checksums, {
    'events-0001-initial': 'a177f883f7f26ef2e4ee41e5c8fd4833af088623683955894c0f628693810539',
    'webhooks-0001-initial': '36f850299ba7940d86e6bef568b4392b7e40bdec8be93dc5778cbbb39b447dbb',
    'webhooks-0002-named-receivers': '67ab87d015bbefabe5e5ab97b5497ec4223f352fce218f2069742168275cbdf8',
    'webhooks-0003-order-terms': '51d238cb8a8b393626fbfac01f3289ff71ce90013f78c0e6db1086b46211be65',
  });
});

test('a wrong setting is named, and its value is not', () => {
  for (const [feature, name, value, others] of [
    ...['0', '3651', '1.5', '1e2', 'forever'].map((days) => [events, 'EVENT_RETENTION_DAYS', days]),
    ...[
      'shop.example/hook',
      'ftp://shop.example',
      'https://a:100%@shop.example',
      'https://a:%ff@shop.example',
    ].map((url) => [webhooks, 'WEBHOOK_URLS', url, { WEBHOOK_SECRETS }]),
    ...['whsec_c2hvcnQ=', 'not-base64-but-long-enough-to-be-a-key!'].map((secret) => [
      webhooks,
      'WEBHOOK_SECRETS',
      secret,
    ]),
    [webhooks, 'WEBHOOK_URLS', 'https://shop.example/unsigned'],
    [webhooks, 'WEBHOOK_URLS', 'https://shop.example/1,https://shop.example/2', { WEBHOOK_SECRETS }],
    [webhooks, 'WEBHOOK_RETENTION_DAYS', 'forever'],
    [webhooks, 'WEBHOOK_SECRETS', `"${WEBHOOK_SECRETS}"`],
    [webhooks, 'WEBHOOK_URL_CRM', 'https://shop.example/unsigned', ONE],
    [webhooks, 'WEBHOOK_SECRETS_CRM', OTHER_SECRET],
    [webhooks, 'WEBHOOK_SECRETS_CRM', KEY, { ...ONE, WEBHOOK_URL_CRM: 'https://crm.example' }],
    [webhooks, 'WEBHOOK_URL_CRM', ONE.WEBHOOK_URLS, { ...ONE, WEBHOOK_SECRETS_CRM: OTHER_SECRET }],
    [
      webhooks,
      'WEBHOOK_URL_DEFAULT',
      'https://crm.example',
      { ...ONE, WEBHOOK_SECRETS_DEFAULT: OTHER_SECRET },
    ],
    [webhooks, 'WEBHOOK_URL_A/B', 'https://crm.example', { 'WEBHOOK_SECRETS_A/B': OTHER_SECRET }],
  ]) {
    assert.throws(
      () => feature.configure({ ...others, [name]: value }),
      (error) =>
        error.name === 'SetupError' &&
        error.message.includes(name) &&
        (value === '0' || !error.message.includes(value)),
      value,
    );
  }
  assert.ok(events.configure({ EVENT_RETENTION_DAYS: ' 7 ' }));
});

test("a receiver's address shows no secret, and is the same however its URL is typed", () => {
  const { receivers, secrets } = readWebhookSettings({
    WEBHOOK_URLS: 'https://a:old@shop.example/t0ken, HTTPS://a:new@Shop.Example:443/t0ken\n',
    WEBHOOK_SECRETS,
    WEBHOOK_URL_OUR_CRM: 'https://shop.example/other',
    WEBHOOK_SECRETS_OUR_CRM: OTHER_SECRET,
  });
  assert.equal(
    receivers.map(({ name }) => name),
    ['default', 'our_crm'],
  );
  for (const { address } of receivers) assert.match(address, /^shop\.example\/[\da-f]{12}$/);
  for (const secret of [KEY, OTHER_SECRET.slice(6), 'new', 'https://shop.example/other'])
    assert.ok(secrets.includes(secret), secret);
});

test('retries back off, and stay under five minutes apart', () => {
  assert.equal(
    [1, 2, 3].map((failures) => retryInMs(failures, {})),
    [1000, 2000, 4000],
  );
  assert.ok(retryInMs(100_000, {}) + TIMEOUT_MS < 300_000);
});

test('Retry-After lengthens the wait, up to a day, as seconds or as any date of HTTP', () => {
  process.env.TZ = 'Asia/Kolkata';
  const nowMs = Date.parse('2031-03-04T10:00:00Z');
  for (const [retryAfter, seconds] of [
    ['600', 600],
    ['Tue, 04 Mar 2031 10:10:00 GMT', 600],
    ['Tuesday, 04-Mar-31 10:10:00 GMT', 600],
    ['Tue Mar  4 10:10:00 2031', 600],
    ['9'.repeat(400), 86_400],
    ['Fri, 01 Jan 2100 00:00:00 GMT', 86_400],
    ...['0', '-5', 'soon', '', 'Mon, 03 Mar 2031 10:00:00 GMT'].map((useless) => [useless, 2]),
  ])
    assert.is(retryInMs(2, { status: 503, retryAfter }, nowMs), seconds * 1000, retryAfter);
});

test.run();
