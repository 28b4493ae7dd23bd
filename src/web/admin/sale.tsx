// The head of an activity or a size: its state and figures, and the buttons that pause and end it.
import type { ComponentChildren, VNode } from 'preact';
import { Badge } from '../shared/badge.js';
import { type Payload, type Send, sets } from './changes.js';
import { type Change, useTask } from './desk.js';
import * as Api from './generated.js';
import { Figures, Report, Time } from './parts.js';

export const callingOff = (id: string, name: string): Change => ({
  what: 'Call off',
  ask: {
    title: `Call off ${name}?`,
    text: 'It closes at once. Every place and order is cancelled, paid ones too, and everyone leaves the waitlist. Your shop must pay back what was paid. This cannot be undone.',
    action: 'Call it off',
  },
  send: sets(Api.CallOffDocument, { id }),
  refusals: { CLOSED: 'It had already been called off.' },
});

interface Props {
  sale: Pick<Api.SkuFragment, 'id' | 'status' | 'paused' | 'opensAt' | 'closesAt' | 'calledOffAt'>;
  name: string;
  heading: VNode;
  price?: string;
  figures: Record<string, number>;
  setPaused(paused: boolean): Send<Payload>;
  deletion: Change;
  onDeleted(): void;
  children?: ComponentChildren;
}

export function SaleHead({ sale, name, deletion, ...props }: Props): VNode {
  const { id, paused, calledOffAt } = sale;
  const task = useTask(id);
  const toggle = paused ? 'Resume' : 'Pause';
  return (
    <>
      <div>
        <div class="row apart">
          {props.heading}
          <Badge status={calledOffAt ? 'CALLED_OFF' : sale.status} />
        </div>
        <p class="muted">
          {props.price ? `${props.price}, from ` : 'From '}
          <Time at={sale.opensAt} />
          {sale.closesAt && [' to ', <Time at={sale.closesAt} />]}
        </p>
      </div>
      <Figures of={props.figures} />
      <div class="row">
        {!calledOffAt && (
          <>
            <button
              type="button"
              onClick={() => void task.run({ what: toggle, send: props.setPaused(!paused) })}
            >
              {toggle}
            </button>
            <button type="button" data-tone="bad" onClick={() => void task.run(callingOff(id, name))}>
              Call off
            </button>
          </>
        )}
        <button
          type="button"
          data-tone="bad"
          onClick={() => void task.run(deletion).then((deleted) => deleted && props.onDeleted())}
        >
          Delete
        </button>
        {props.children}
      </div>
      <Report task={task} />
      {/* This comes from the sale's state and not from the click, because another organiser may resume it. */}
      <p role="status" class="notice" data-tone="warn">
        {calledOffAt ? ['Called off on ', <Time at={calledOffAt} />, '.'] : paused ? 'Paused.' : null}
      </p>
    </>
  );
}
