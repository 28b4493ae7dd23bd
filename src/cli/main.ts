import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import type { DoctorOptions } from './doctor.js';
import type { RehearseOptions } from './rehearse/options.js';
import { endOnSignalsAsFirstProcess } from './signals.js';
import type { TokenOptions } from './token.js';

// Before graphql is loaded: otherwise it makes a slow check for a second copy of itself on every type test.
process.env.NODE_ENV ??= 'production';
endOnSignalsAsFirstProcess();

const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')) as {
  version: string;
};

const settingsHelp = (lines: string): string =>
  `\nSettings, from the environment (docs/settings.md has them all):${lines}`;
const DATABASE = '\n  DATABASE_URL            postgres://user:password@host:5432/database';
const ADDRESS = '\n  PORT                    4000 unless set; 0 takes any free port';

// Each command imports its own modules, so that --help and `token` do not wait for the server's.
const program = new Command('breakwater')
  .description('A GraphQL API for sign-ups and flash sales.')
  .version(version)
  .showHelpAfterError('Add --help for the usage.');

program
  .command('dev')
  .description(
    'serve on loopback with sample data, and a private Postgres and Redis unless their URLs are set',
  )
  .addHelpText('after', settingsHelp(ADDRESS))
  .action(async () => (await import('./dev.js')).dev());

program
  .command('serve')
  .description('migrate the database and serve the API, for production')
  .addHelpText(
    'after',
    settingsHelp(`${DATABASE}
  JWT_ISSUER              your identity provider; or JWT_SECRET, for tokens of your own
  JWT_AUDIENCE            what the provider calls this API
  REDIS_URL               optional
  HOST                    127.0.0.1 unless set${ADDRESS}`),
  )
  .action(async () => (await import('./serve.js')).serve());

program
  .command('migrate')
  .description('bring the database up to date, and exit')
  .addHelpText('after', settingsHelp(DATABASE))
  .action(async () => (await import('./migrate.js')).migrateOnly());

program
  .command('doctor')
  .description(
    'check a deployment on the settings of `serve`, change nothing, and exit with 1 if it is unsafe or broken',
  )
  .option('--token <token>', 'say what this token is taken for, or why not; - reads it from stdin')
  .option('--instances <count>', 'how many will share the database', '1')
  .action(async (options: DoctorOptions) => (await import('./doctor.js')).doctor(options));

program
  .command('token')
  .description('print a token, signed with JWT_SECRET or the secret that `dev` keeps in this folder')
  .argument('[user]', 'the user that it names', 'developer')
  .option('--admin', 'give it the admin role')
  .option('--payments', 'give it the payments role, for a service that confirms orders')
  .option('--role <name>', 'give it another role; may be repeated', (name, earlier: string[] = []) => [
    ...earlier,
    name.trim(),
  ])
  .option('--name <name>', "the user's name")
  .option('--email <address>', "the user's email")
  .option('--expires-in <time>', 'how long it lasts, such as 90s, 15m, 12h or 7d', '1d')
  .action(async (user: string, options: TokenOptions) => (await import('./token.js')).token(user, options));

program
  .command('check')
  .description('audit every counter against its rows, and exit with 1 if any differs')
  .addHelpText('after', settingsHelp(DATABASE))
  .action(async () => (await import('./check.js')).check());

const webhooks = program
  .command('webhooks')
  .description('list the receivers of webhooks, and how far behind each is')
  .addHelpText('after', settingsHelp(DATABASE))
  .action(async () => (await import('./webhooks.js')).listWebhooks());

webhooks
  .command('move')
  .description("move a receiver's cursor, and end its wait for a retry")
  .argument('<receiver>', 'its name in the list, or its URL')
  .argument('<to>', 'same, next (skips one event), now, oldest, or an instant such as 2031-03-04T10:00:00Z')
  .action(async (receiver: string, to: string) => (await import('./webhooks.js')).moveCursor(receiver, to));

webhooks
  .command('remove')
  .description('forget a receiver that is out of the settings, and give up its backlog')
  .argument('<receiver>', 'its name in the list, or its URL')
  .action(async (receiver: string) => (await import('./webhooks.js')).removeCursor(receiver));

program
  .command('rehearse')
  .description('stage a rush on an activity of its own, and exit with 1 if anything was oversold or doubled')
  .option('--url <url>', 'the Breakwater to rehearse against (default: 127.0.0.1, on PORT or 4000)')
  .option('--token <token>', "an admin's token (default: BREAKWATER_TOKEN, or one that it signs)")
  .option('--tokens <file>', "users' tokens, one a line, where it cannot sign them")
  .option('--users <count>', 'people who try to sign up (default: 1000, or all in --tokens)')
  .option('--places <count>', 'places on offer (default: for two users in five)')
  .option('--readers <count>', 'people who keep reloading, each up to 50 times a second', '50')
  .option('--seconds <count>', 'how long the rush lasts', '15')
  .addHelpText(
    'after',
    settingsHelp(
      '\n  JWT_SECRET              signs the tokens; on loopback, the secret that `dev` keeps here will do',
    ),
  )
  .action(async (options: RehearseOptions) => (await import('./rehearse/index.js')).rehearse(options));

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof Error && error.name === 'SetupError' ? error.message : error);
  process.exitCode = 1;
}
// A connection to a hung service would keep the process alive. The write lets piped output finish first.
process.stdout.write('', () => process.exit());
