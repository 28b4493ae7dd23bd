import type { VNode } from 'preact';
import { Badge } from '../shared/badge.js';
import { sets } from './changes.js';
import * as Api from './generated.js';
import { People } from './people.js';
import type { Asked } from './questions.js';

type Entries = NonNullable<Extract<Api.EntriesQuery['node'], { waitlist: unknown }>['waitlist']['entries']>;
type Entry = Entries['nodes'][number] & { removed: boolean };

function entriesOf({ node }: Api.EntriesQuery): { nodes: Entry[]; pageInfo: Api.PageFragment } | null {
  if (!node || !('waitlist' in node) || !node.waitlist.entries) return null;
  const { entries, removedIds } = node.waitlist;
  return {
    ...entries,
    nodes: entries.nodes.map((entry) => ({ ...entry, removed: removedIds.includes(entry.id) })),
  };
}

export const Waitlist = ({ sale, asked }: { sale: { id: string; name: string }; asked: Asked }): VNode => (
  <People
    title="Waitlist"
    sale={sale}
    asked={asked}
    query={Api.EntriesDocument}
    listOf={entriesOf}
    statuses={[
      ['WAITING', 'Waiting'],
      ['SERVED', 'Served'],
      ['LEFT', 'Left'],
      ['SKIPPED', 'Skipped'],
      ['', 'All'],
    ]}
    exportUrl={`/exports/waitlist.csv?saleId=${sale.id}`}
    badge={({ status }) => <Badge status={status} />}
    details={({ position, removed }) => [
      position && <p class="answer">Number {position.toLocaleString()} in line</p>,
      removed && <p class="answer">Removed by an organiser</p>,
    ]}
    actions={({ id, status }, who) => ({
      Remove: status === 'WAITING' && {
        what: 'Remove from the line',
        ask: {
          title: `Take ${who} out of the line?`,
          text: 'They lose their turn. Anyone can see that an entry was removed, but not whose.',
          action: 'Remove',
        },
        send: sets(Api.LeaveWaitlistDocument, { id }),
        done: 'The entry has been removed.',
        refusals: {
          ALREADY_CONFIRMED: 'Their turn has come in the meantime.',
          ALREADY_CANCELLED: 'They had already left.',
        },
      },
    })}
  />
);
