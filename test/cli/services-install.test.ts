import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { isRoot } from '../../src/cli/services/account.js';
import { install, installedFolders } from '../../src/cli/services/install.js';
import { onCleanup, suite, tempFolder } from '../support/index.js';

const test = suite('installing programs');
const wanted = { name: 'Widget', conda: 'widget-conda', apt: 'widget-apt', brew: 'widget-brew' };

/** Leaves nothing on PATH but these stand-ins, each of which notes its arguments and then runs its script. */
function machineWith(tools) {
  const [bin, home, said] = [tempFolder(), tempFolder('a project'), []];
  const calls = join(bin, 'calls');
  for (const [name, script] of Object.entries(tools)) {
    writeFileSync(join(bin, name), `#!/bin/sh\necho "${name} $*" >> "${calls}"\n${script}\n`, {
      mode: 0o755,
    });
  }
  const { PATH } = process.env;
  onCleanup(() => (process.env.PATH = PATH));
  process.env.PATH = bin;
  return {
    home,
    said,
    calls: () => (existsSync(calls) ? readFileSync(calls, 'utf8').trim().split('\n') : []),
    install: () => install(wanted, home, (line) => said.push(line)).catch((error) => error.message),
  };
}

test('prefers micromamba, with conda-forge as the only channel', async () => {
  const machine = machineWith({ micromamba: '/bin/mkdir -p "$5/bin"', 'apt-get': '' });
  await machine.install();
  const [folder] = installedFolders(machine.home);
  assert.equal(machine.calls(), [
    `micromamba create -y -q -p ${join(folder, '..')} --override-channels -c conda-forge widget-conda`,
  ]);
  assert.match(machine.said[0], 'Widget was not found: installing it with micromamba');
});

test('a failed install leaves nothing, and says why and what to do', async () => {
  const machine = machineWith({ micromamba: '/bin/mkdir -p "$5/bin"; echo no network >&2; exit 1' });
  assert.match(await machine.install(), /could not be installed.*compose\.yaml.*no network/s);
  assert.equal(readdirSync(join(machine.home, 'programs')), []);
});

test('uses apt-get as root, and gives anyone else the command', async () => {
  const machine = machineWith({ 'apt-get': '' });
  const message = await machine.install();
  if (isRoot()) {
    assert.equal(machine.calls(), [
      'apt-get update',
      'apt-get install -y --no-install-recommends widget-apt',
    ]);
  } else {
    assert.equal(machine.calls(), []);
    assert.match(message, '`sudo apt-get install widget-apt`');
  }
});

test("otherwise names this system's own command, and compose.yaml", async () => {
  const machine = machineWith({ brew: '' });
  assert.match(
    await machine.install(),
    /^Widget was not found\. Run `brew install widget-brew`.*compose\.yaml/,
  );
  assert.equal(machine.calls(), []);
});

test.run();
