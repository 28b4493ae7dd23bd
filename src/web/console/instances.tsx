import type { VNode } from 'preact';
import type { Member, Report } from '../../sales/console/report.js';
import { count, type Tone } from '../shared/format.js';
import { troublesOf } from './health.js';
import { span, whole } from './parts.js';

function stateOf({ state, latest }: Member): [Tone, string] {
  if (state === 'silent') return ['bad', 'Silent'];
  if (state === 'stopped') return ['plain', 'Stopped'];
  if (state === 'unknown') return ['warn', 'Unknown'];
  const troubles = latest ? troublesOf(latest) : [];
  return troubles.length > 0 ? ['warn', troubles.join('; ')] : ['good', 'Live'];
}

function summaryOf({ isCurrent, members }: Report['fleet']): [Tone, string] {
  if (!isCurrent) return ['warn', 'Postgres is not answering, so only this instance is known'];
  const [live, silent] = ['live', 'silent'].map(
    (wanted) => members.filter(({ state }) => state === wanted).length,
  );
  const running = count(live!, 'live instance');
  return silent ? ['bad', `${running}, ${silent} silent`] : ['good', running];
}

/** A restart must show, or an instance that keeps crashing would look healthy. */
const restartsOf = ({ earlierIds, startedAtMs }: Member, nowMs: number): string =>
  `${count(earlierIds.length, 'restart')}, ${earlierIds.length > 1 ? 'the last ' : ''}${span(Math.max(0, nowMs - startedAtMs))} ago`;

export function Instances({ fleet, nowMs }: Pick<Report, 'fleet' | 'nowMs'>): VNode {
  const [tone, summary] = summaryOf(fleet);
  return (
    <section id="instances" class="card">
      <h2>Instances</h2>
      <p class="state dot" role="status" data-tone={tone}>
        {summary}
      </p>
      <table>
        <thead>
          <tr class="muted">
            {['Instance', 'Version', 'State', 'Last heard', 'Requests a second'].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {fleet.members.map((member) => {
            const [tone, word] = stateOf(member);
            return (
              <tr key={member.id}>
                <th scope="row">{member.name}</th>
                <td>{member.version}</td>
                <td data-tone={tone}>
                  {word}
                  {member.earlierIds.length > 0 && <small>{restartsOf(member, nowMs)}</small>}
                </td>
                <td>{member.state === 'live' ? 'Now' : `${span(member.silentMs)} ago`}</td>
                <td>{member.state === 'live' ? whole(member.latest?.rates.requests ?? 0) : '–'}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
