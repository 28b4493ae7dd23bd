import type { VNode } from 'preact';
import { Badge } from '../shared/badge.js';
import { AddRegistration } from './add-person.js';
import { sets } from './changes.js';
import * as Api from './generated.js';
import { People } from './people.js';

export const Registrations = ({ activity }: { activity: Api.SettingsFragment }): VNode => (
  <People
    title="Registrations"
    sale={{ id: activity.id, name: activity.title }}
    asked={activity}
    query={Api.RegistrationsDocument}
    listOf={(data) => data.activity?.registrations}
    statuses={[
      ['CONFIRMED', 'Confirmed'],
      ['CANCELLED', 'Cancelled'],
      ['', 'All'],
    ]}
    exportUrl={`/exports/registrations.csv?activityId=${activity.id}`}
    badge={({ status }) => <Badge status={status} />}
    actions={({ id, status }, who) => ({
      Cancel: status === 'CONFIRMED' && {
        what: 'Cancel the place',
        ask: {
          title: `Cancel the place of ${who}?`,
          text: 'It goes to the first in line, or back on offer.',
          action: 'Cancel the place',
        },
        send: sets(Api.CancelRegistrationDocument, { id }),
        done: 'The place has been cancelled.',
      },
    })}
  >
    {!activity.calledOffAt && <AddRegistration id={activity.id} asked={activity} />}
  </People>
);
