import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId, useRef } from 'preact/hooks';
import { instant } from '../shared/format.js';
import type { Live } from '../shared/live.js';
import { useStore } from '../shared/store.js';
import { type Message, messageOf } from './changes.js';
import { session, type Task, zone } from './desk.js';

export function Title({ children }: { children: string }): VNode {
  useEffect(() => void (document.title = `${children} · Breakwater desk`), [children]);
  return <h1>{children}</h1>;
}

export const Time = ({ at }: { at: string }): VNode => (
  <time dateTime={at}>{instant(at, useStore(zone))}</time>
);

/** What is known stays while the server does not answer, and so does a form inside it. */
export function Loaded<Data>({
  live,
  children,
}: {
  live: Live<Data>;
  children: (data: Data) => ComponentChildren;
}): VNode {
  const trouble =
    live.kind === 'failed'
      ? live.code === 'FORBIDDEN'
        ? 'The desk is for admins, and you are not signed in as one.'
        : `${live.message} Still trying…`
      : live.kind === 'known' && !live.current && 'This may be out of date. Reconnecting…';
  return (
    <>
      <p role="status" class="notice" data-tone={trouble ? 'warn' : 'plain'}>
        {trouble || (live.kind === 'loading' ? 'Loading…' : null)}
      </p>
      {live.kind === 'known' && children(live.data)}
    </>
  );
}

/** A message beside the control that it is about. Bad news is brought into view, also from a closed section. */
export function Notice({ message }: { message: Message | undefined }): VNode {
  const element = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (message?.tone !== 'bad' && message?.tone !== 'warn') return;
    element.current!.closest('details')?.setAttribute('open', '');
    element.current!.scrollIntoView({ block: 'nearest' });
  }, [message?.text]);
  return (
    <p ref={element} role="status" class="notice" data-tone={message?.tone}>
      {message?.text}
    </p>
  );
}

export const Report = ({ task }: { task: Task }): VNode => <Notice message={messageOf(task.click)} />;

export const Figures = ({ of }: { of: Record<string, number> }): VNode => (
  <dl class="figures">
    {Object.entries(of).map(([label, amount]) => (
      <div>
        <dt class="muted">{label}</dt>
        <dd>{amount.toLocaleString()}</dd>
      </div>
    ))}
  </dl>
);

interface SelectProps<Value> {
  label: string;
  value: Value;
  choices: readonly (readonly [Value, string])[];
  onChange(value: Value): void;
}

export function Select<Value extends string>({ label, value, choices, onChange }: SelectProps<Value>): VNode {
  const id = useId();
  return (
    <div class="select">
      <label class="muted" for={id}>
        {label}
      </label>
      <select id={id} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value as Value)}>
        {choices.map(([choice, text]) => (
          <option value={choice}>{text}</option>
        ))}
      </select>
    </div>
  );
}

interface SearchProps {
  label: string;
  value: string;
  onChange(value: string): void;
}

export const Search = ({ label, value, onChange }: SearchProps): VNode => (
  <input
    type="search"
    aria-label={label}
    placeholder={label}
    maxLength={200}
    value={value}
    onInput={({ currentTarget }) => onChange(currentTarget.value)}
  />
);

/** Only where the server has a sale page. */
export const SaleLink = ({ search }: { search: string }): VNode | null =>
  session.hasSalePage ? <a href={`/sale?${search}`}>Open the sale page</a> : null;
