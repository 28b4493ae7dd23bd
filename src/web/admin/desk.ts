// What every part of the desk uses: the session, the zone, and ways to read and to change.
import { useEffect, useMemo } from 'preact/hooks';
import { type Operation, query } from '../shared/api.js';
import { type Click, Clicks } from '../shared/clicks.js';
import { confirm, type Question } from '../shared/confirm.js';
import { type Live, useLive } from '../shared/live.js';
import { Session } from '../shared/session.js';
import { shield } from '../shared/shield.js';
import { slot } from '../shared/storage.js';
import { Store, useStore } from '../shared/store.js';
import type { Note, Payload, Send, Wording } from './changes.js';

export const session = new Session('staff');

/** Someone else who signs in in this tab must not find this organiser's drafts and clicks. */
export const ownName = (name: string): string =>
  `${session.value.kind === 'in' ? session.value.userId : ''}:${name}`;

const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
export const ZONES = [...new Set(['UTC', ownZone, ...Intl.supportedValuesOf('timeZone')])].sort();
const savedZone = slot<string>('localStorage', 'zone');
export const zone = new Store(ZONES.find((name) => name === savedZone.read()) ?? ownZone);
zone.listen((name) => savedZone.write(name));

const changes = new Store({});

/** Reads all that is shown again. */
export const refresh = (): void => changes.set({});

/** Reads once, and throws unless the answer is whole. */
export async function read<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: Variables,
): Promise<Data> {
  const answer = await query(operation, variables, { as: session, fresh: true }).catch(() => undefined);
  if (answer?.data && !answer.errors) return answer.data;
  throw new Error(answer?.errors?.[0]?.message ?? 'The server cannot be reached.');
}

export function useQuery<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: Variables,
): Live<Data> {
  const [live, follower] = useLive<Data>(
    { read: (signal) => query(operation, variables, { as: session, fresh: true, signal }) },
    [JSON.stringify(variables)],
  );
  useEffect(() => changes.listen(() => follower.refresh()), [follower]);
  return live;
}

export interface Change<Result = Payload> extends Wording {
  ask?: Question | false;
  send: Send<Result>;
}

export interface Task {
  click: Click<Note>;
  /** Resolves to the payload if the change was made. */
  run<Result>(change: Change<Result>): Promise<Result | undefined>;
  dismiss(): void;
}

/** The changes made by one form, row or group of buttons, one at a time. `name` finds a lost one after a reload. */
export function useTask(name: string): Task {
  // Few attempts: someone is watching, and can press again.
  const clicks = useMemo(() => new Clicks<Note>(ownName(name), session, { attempts: 4 }), [ownName(name)]);
  return {
    click: useStore(clicks),
    dismiss: () => clicks.dismiss(),
    async run({ ask, send, ...wording }) {
      if (clicks.value.kind === 'underWay' || (ask && !(await confirm(ask)))) return undefined;
      const ended = await send(clicks, wording);
      // "Pause" is about to become "Resume", or a row to move, under a finger that may still be tapping.
      shield();
      refresh();
      return ended?.kind === 'done' ? ended.payload : undefined;
    },
  };
}
