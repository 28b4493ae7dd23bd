import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import * as assert from 'uvu/assert';
import { requireTool, ROOT, suite, tokenFor } from '../support/index.js';
import { registerMutation, serve, type Served, titleQuery } from './support.js';

const RULES = `${ROOT}/ops/alerts.yml`;
const rules = readFileSync(RULES, 'utf8');
const runbook = readFileSync(`${ROOT}/docs/runbook.md`, 'utf8');
const all = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map((match) => match[1] ?? match[0]);

const test = suite<Served>('metrics and alerts');

test.before(async (context) => {
  Object.assign(context, await serve());
});

test('requests, outcomes, replays and errors are counted, under labels that no client chooses', async ({
  api,
  id,
}) => {
  const token = await tokenFor('ada');
  for (const key of ['one', 'one', 'two']) await api.gql(registerMutation(id, key), {}, { token });
  await api.gql(`query ChosenByClient ${titleQuery(id)}`);
  await api.gql('{ ChosenByClient }');
  await api.gql(titleQuery(id), {}, { token: 'nonsense' });

  const { value, text } = await api.metrics();
  const signUps = (outcome: string, replayed: string) =>
    value('breakwater_mutations_total', { field: 'register', outcome, replayed });
  assert.equal(
    [signUps('OK', 'false'), signUps('OK', 'true'), signUps('ALREADY_REGISTERED', 'false')],
    [1, 1, 1],
  );
  assert.equal(
    ['executed', 'refused'].map((answer) => value('breakwater_requests_total', { answer })),
    [5, 1],
  );
  assert.is(value('breakwater_request_duration_seconds_bucket', { le: '10' }), 6);
  assert.equal(
    ['GRAPHQL_VALIDATION_FAILED', 'UNAUTHENTICATED'].map((code) =>
      value('breakwater_errors_total', { code }),
    ),
    [1, 1],
  );
  assert.ok(value('breakwater_loads_total', { layer: 'postgres' }) > 0);
  assert.not.match(text, new RegExp(`ChosenByClient|${id}`));
});

test('every metric that an alert or the runbook names is exported', async ({ api }) => {
  const exported = all((await api.metrics()).text, /^(?:# TYPE )?(\w+)/gm);
  const named = all(rules + runbook, /\b(?:breakwater|nodejs)_\w+/g);
  assert.ok(named.length > 10);
  assert.equal(
    named.filter((name) => !exported.includes(name)),
    [],
  );
});

test('the runbook has a section for each alert, and each alert links to its own', () => {
  const alerts = all(rules, /alert: (\w+)/g);
  assert.equal(all(runbook, /^### (\w+)/gm), alerts);
  assert.equal(
    all(rules, /runbook\.md#(\w+)/g),
    alerts.map((name) => name.toLowerCase()),
  );
});

test('promtool accepts the rules and the metrics, and the alerts fire when they should', async ({ api }) => {
  const promtool = requireTool('promtool');
  // prom-client's own gauges break the naming rules that promtool applies.
  const input = `${all((await api.metrics()).text, /^(?:# \w+ )?breakwater_.*/gm).join('\n')}\n`;
  for (const run of [
    spawnSync(promtool, ['check', 'rules', RULES]),
    spawnSync(promtool, ['test', 'rules', `${ROOT}/ops/alerts.test.yml`]),
    spawnSync(promtool, ['check', 'metrics'], { input }),
  ]) {
    assert.is(run.status, 0, `${run.stdout}${run.stderr}`);
  }
});

test.run();
