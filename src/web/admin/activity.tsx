import type { VNode } from 'preact';
import { Badge } from '../shared/badge.js';
import { dataOf } from '../shared/live.js';
import { mutations, useQuery, useTask } from './desk.js';
import * as field from './fields.js';
import { Form } from './form.js';
import * as Api from './generated.js';
import { Export, Figures, Loaded, Report, SaleLink, Time, Title } from './parts.js';
import { Line, Registrations } from './people.js';

/** Of the newest hundred series, and the one that it is in. */
function useSeriesField(current?: { id: string; title: string } | null): field.Field<string | null> {
  const newest = dataOf(useQuery(Api.AllSeriesDocument, { first: 100 }))?.allSeries.nodes ?? [];
  const titles = new Map([...newest, ...(current ? [current] : [])].map(({ id, title }) => [id, title]));
  return field.optional(field.choice('Series', [['', 'None'], ...titles]));
}

const ABOUT = {
  title: field.text('Title'),
  capacity: field.whole('Places', 0),
  description: field.longText('Description'),
};
const REST = {
  externalId: field.externalId,
  unlisted: field.unlisted,
  questions: field.questions('Questions'),
};
const { closesAt, waitlist } = field;

export function NewActivity(): VNode {
  return (
    <section class="card stack">
      <Title>New activity</Title>
      <Form
        name="activity"
        fields={{
          ...ABOUT,
          opensAt: field.opensAtOrNow,
          closesAt,
          waitlist,
          seriesId: useSeriesField(),
          ...REST,
        }}
        values={{ waitlist: 'OFF', questions: [] }}
        action="Create the activity"
        change={({ all }) => ({
          send: () =>
            mutations.send(Api.CreateActivityDocument, {
              input: { ...all, opensAt: all.opensAt ?? undefined },
            }),
          done: 'Created.',
        })}
        onSaved={({ activity }) => location.replace(`?activity=${activity?.id}`)}
      />
    </section>
  );
}

export const ActivityPage = ({ id }: { id: string }): VNode => (
  <Loaded live={useQuery(Api.ActivityDocument, { id })}>
    {({ activity }) =>
      activity ? (
        <>
          <Summary activity={activity} />
          <Registrations activity={activity} />
          {(activity.waitlist.mode !== 'OFF' || activity.waitlist.waiting > 0) && (
            <Line saleId={activity.id} />
          )}
          <Settings activity={activity} />
        </>
      ) : (
        <Title>There is no such activity</Title>
      )
    }
  </Loaded>
);

function Summary({ activity }: { activity: Api.SettingsFragment }): VNode {
  const { id, title, paused } = activity;
  const task = useTask();
  const pause = (): unknown =>
    task.run({
      send: () => mutations.send(Api.UpdateActivityDocument, { id, input: { paused: !paused } }),
      done: paused ? 'Resumed.' : 'Paused.',
    });
  async function remove(): Promise<void> {
    const deleted = await task.run({
      ask: {
        title: `Delete ${title}?`,
        text: 'Its past waitlist and cancelled registrations go with it. This cannot be undone.',
        action: 'Delete',
      },
      send: () => mutations.send(Api.DeleteActivityDocument, { id }),
      done: 'Deleted.',
      inUse: 'People still have places in it, or wait for one. Close it, and cancel the places first.',
    });
    if (deleted) location.replace('?activities');
  }
  return (
    <section class="card stack">
      <div>
        <div class="row apart">
          <Title>{title}</Title>
          <Badge status={activity.status} />
        </div>
        <p class="muted">
          From <Time at={activity.opensAt} />
          {activity.closesAt && [' to ', <Time at={activity.closesAt} />]}
        </p>
      </div>
      <Figures
        of={{ Places: activity.capacity, Left: activity.remaining, Waiting: activity.waitlist.waiting }}
      />
      <div class="row">
        <button type="button" onClick={pause}>
          {paused ? 'Resume' : 'Pause'}
        </button>
        <Export url={`/exports/registrations.csv?activityId=${id}`} name={title} task={task} />
        <button type="button" data-tone="bad" onClick={() => void remove()}>
          Delete
        </button>
        <SaleLink search={`activity=${id}`} />
      </div>
      <Report task={task} />
    </section>
  );
}

function Settings({ activity }: { activity: Api.SettingsFragment }): VNode {
  const { id, series } = activity;
  return (
    <section class="card stack" aria-label="Settings">
      <h2>Settings</h2>
      <Form
        name={id}
        fields={{
          ...ABOUT,
          opensAt: field.time('Opens'),
          closesAt,
          waitlist,
          seriesId: useSeriesField(series),
          ...REST,
        }}
        values={{ ...activity, waitlist: activity.waitlist.mode, seriesId: series?.id }}
        action="Save"
        change={({ edited }) => ({
          send: () => mutations.send(Api.UpdateActivityDocument, { id, input: edited }),
          done: 'Saved.',
          inUse: [
            edited.capacity !== undefined && 'Places cannot be fewer than are taken.',
            (edited.waitlist || edited.opensAt) && field.WAITLIST_IN_USE,
          ]
            .filter(Boolean)
            .join(' '),
        })}
      />
    </section>
  );
}
