import type { ComponentChildren, VNode } from 'preact';
import { Badge } from '../shared/badge.js';
import { money } from '../shared/format.js';
import type { Sku } from './cart.js';
import { Conditions } from './conditions.js';
import { shownStatus } from './offer.js';
import { Countdown } from './parts.js';

interface Props {
  sku: Sku;
  /** False when the sizes share one, which is then shown above them. */
  countdown: boolean;
  controls?: ComponentChildren;
  children?: ComponentChildren;
}

export function Size({ sku, countdown, controls, children }: Props): VNode {
  return (
    <li class="stack size">
      <div class="row apart">
        <div>
          <p>
            <b>{sku.name}</b> {sku.status !== 'OPEN' && <Badge status={shownStatus(sku)} />}
          </p>
          <p class="muted">
            {money(sku.priceCents, sku.currency)}
            {!sku.calledOffAt && ` · ${sku.stock.toLocaleString()} left`}
            {sku.waitlist.waiting > 0 && ` · ${sku.waitlist.waiting.toLocaleString()} waiting`}
          </p>
        </div>
        {controls}
      </div>
      {!sku.calledOffAt && <Conditions requires={sku.requires} />}
      {countdown && <Countdown sale={sku} />}
      {children}
    </li>
  );
}

interface StepperProps {
  name: string;
  quantity: number;
  hasRoom: boolean;
  onChange(quantity: number): void;
}

export function Stepper({ name, quantity, hasRoom, onChange }: StepperProps): VNode {
  return (
    <div class="stepper" role="group" aria-label={`${name} in the cart`}>
      <button
        type="button"
        aria-label={`Remove one ${name}`}
        aria-disabled={quantity === 0}
        onClick={() => quantity > 0 && onChange(quantity - 1)}
      >
        −
      </button>
      <output>{quantity}</output>
      <button
        type="button"
        aria-label={`Add one ${name}`}
        aria-disabled={!hasRoom}
        onClick={() => hasRoom && onChange(quantity + 1)}
      >
        +
      </button>
    </div>
  );
}
