import type { VNode } from 'preact';
import { query, subscribe } from '../shared/api.js';
import { Badge } from '../shared/badge.js';
import { count } from '../shared/format.js';
import { dataOf, useLive } from '../shared/live.js';
import { useStore } from '../shared/store.js';
import { Conditions } from './conditions.js';
import { Draw } from './draw.js';
import * as Api from './generated.js';
import { shownStatus } from './offer.js';
import { Connection, Countdown, Heading, SignedIn } from './parts.js';
import { Place } from './place.js';
import { session } from './session.js';
import { mayStream } from './windows.js';

export function ActivityPage({ id }: { id: string }): VNode {
  const [live, follower] = useLive<Api.ActivityQuery>(
    {
      read: (signal) => query(Api.ActivityDocument, { id }, { signal }),
      states: (signal) => subscribe(Api.ActivityChangedDocument, { id }, { signal }),
      mayStream,
    },
    [id],
  );
  const signedOut = useStore(session).kind === 'out';
  const activity = dataOf(live)?.activity;
  if (activity === null) return <Heading title="There is no such activity" />;
  return (
    <>
      <div class="row apart">
        <Connection live={live} />
        {activity && signedOut && <Badge status={shownStatus(activity)} />}
      </div>
      <Heading title={activity?.title ?? 'Loading…'} description={activity?.description} />
      {activity && !activity.calledOffAt && <Places activity={activity} />}
      <SignedIn>
        {(userId) => (
          <Place userId={userId} id={id} activity={activity} onRefused={() => follower.refresh()} />
        )}
      </SignedIn>
      {activity && signedOut && <Draw saleId={id} line={activity.waitlist} />}
    </>
  );
}

function Places({ activity }: { activity: Api.ActivityFragment }): VNode {
  const { remaining, capacity, waitlist, series } = activity;
  return (
    <>
      <Countdown sale={activity} />
      <div class="places">
        <p class="row apart">
          <span id="places">
            <b>{remaining.toLocaleString()}</b> of {count(capacity, 'place')} left
          </span>
          {waitlist.waiting > 0 && <span>{waitlist.waiting.toLocaleString()} waiting</span>}
        </p>
        <progress aria-labelledby="places" max={capacity || 1} value={remaining} />
        {series && (
          <small>
            Part of {series.title}, of which one person may join {series.perUserLimit}.
          </small>
        )}
      </div>
      <Conditions requires={activity.requires} />
    </>
  );
}
