import type { VNode } from 'preact';
import { dataOf } from '../shared/live.js';
import { adds, sets } from './changes.js';
import { Codes } from './codes.js';
import { read, useQuery } from './desk.js';
import * as field from './fields.js';
import { Form } from './form.js';
import * as Api from './generated.js';
import { Loaded, SaleLink, Title } from './parts.js';
import { questions } from './questions.js';
import { Registrations } from './registrations.js';
import { NO_REQUIREMENTS, useRequirementFields, withRequires } from './requirements.js';
import { SaleHead } from './sale.js';
import { Waitlist } from './waitlist.js';

type Activity = Api.SettingsFragment;

type Values = Activity['requires'] &
  Omit<Activity, 'waitlist'> & { waitlist: Api.WaitlistMode; seriesId: string | null };

type Typed<Opening> = Activity['requires'] & { opensAt: Opening } & Pick<
    Values,
    | 'title'
    | 'capacity'
    | 'description'
    | 'closesAt'
    | 'waitlist'
    | 'seriesId'
    | 'unlisted'
    | 'externalId'
    | 'questions'
  >;

function useFields<Opening>(
  opensAt: field.Field<Opening>,
  activity?: Activity,
): field.Fields<Typed<Opening>> {
  // Of the newest hundred series, and the one that it is in.
  const newest = dataOf(useQuery(Api.AllSeriesDocument, { first: 100 }))?.allSeries.nodes ?? [];
  const series = new Map(newest.concat(activity?.series ?? []).map(({ id, title }) => [id, title]));
  return {
    title: field.text('Title'),
    capacity: field.whole('Places', 0),
    description: field.longText('Description'),
    opensAt,
    closesAt: field.closesAt,
    waitlist: field.waitlist,
    seriesId: field.optional(field.choice('Series', [['', 'None'], ...series])),
    ...useRequirementFields(activity?.requires.productId),
    unlisted: field.unlisted,
    externalId: field.externalId,
    questions: questions(activity),
  };
}

export const NewActivity = (): VNode => (
  <section class="card stack">
    <Title>New activity</Title>
    <Form
      name="activity"
      fields={useFields(field.opensAtOrNow)}
      values={{ waitlist: 'OFF', questions: [], ...NO_REQUIREMENTS }}
      action="Create the activity"
      change={({ all }) => ({
        what: `Create ${all.title}`,
        send: adds(Api.CreateActivityDocument, { input: withRequires(all, all) }),
        done: 'Created.',
      })}
      onSaved={({ activity }) => location.replace(`?activity=${activity?.id}`)}
    />
  </section>
);

export const ActivityPage = ({ id }: { id: string }): VNode => (
  <Loaded live={useQuery(Api.ActivityDocument, { id })}>
    {({ activity }) =>
      activity ? (
        <>
          <Summary activity={activity} />
          <Registrations activity={activity} />
          {(activity.waitlist.mode !== 'OFF' || activity.waitlist.waiting > 0) && (
            <Waitlist sale={{ id: activity.id, name: activity.title }} asked={activity} />
          )}
          {activity.requires.code && <Codes saleId={activity.id} />}
          <Settings activity={activity} />
        </>
      ) : (
        <Title>There is no such activity</Title>
      )
    }
  </Loaded>
);

function Summary({ activity }: { activity: Activity }): VNode {
  const { id, title } = activity;
  return (
    <section class="card stack">
      <SaleHead
        sale={activity}
        name={title}
        heading={<Title>{title}</Title>}
        figures={{ Places: activity.capacity, Left: activity.remaining, Waiting: activity.waitlist.waiting }}
        setPaused={(paused) => sets(Api.UpdateActivityDocument, { id, input: { paused } })}
        deletion={{
          what: 'Delete',
          ask: {
            title: `Delete ${title}?`,
            text: 'Its past waitlist and cancelled registrations go with it. This cannot be undone.',
            action: 'Delete',
          },
          send: sets(Api.DeleteActivityDocument, { id }),
          refusals: { IN_USE: 'People still have places in it, or wait for one. Call it off first.' },
        }}
        onDeleted={() => location.replace('?activities')}
      >
        <SaleLink search={`activity=${id}`} />
      </SaleHead>
    </section>
  );
}

const valuesOf = (activity: Activity): Values => ({
  ...activity,
  ...activity.requires,
  waitlist: activity.waitlist.mode,
  seriesId: activity.series?.id ?? null,
});

function Settings({ activity }: { activity: Activity }): VNode {
  const { id } = activity;
  return (
    <section class="card stack" aria-label="Settings">
      <h2>Settings</h2>
      <Form
        name={id}
        fields={useFields(field.time('Opens'), activity)}
        values={valuesOf(activity)}
        latest={() =>
          read(Api.ActivityDocument, { id }).then((data) => data.activity && valuesOf(data.activity))
        }
        action="Save"
        change={({ all, edited }) => ({
          what: 'Save',
          send: sets(Api.UpdateActivityDocument, { id, input: withRequires(edited, all) }),
          done: 'Saved.',
          refusals: {
            IN_USE: [
              edited.capacity !== undefined && 'Places cannot be fewer than are taken.',
              (edited.waitlist || edited.opensAt) && field.WAITLIST_IN_USE,
            ]
              .filter(Boolean)
              .join(' '),
          },
        })}
      />
    </section>
  );
}
