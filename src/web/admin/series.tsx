import type { VNode } from 'preact';
import { dataOf } from '../shared/live.js';
import { Pager, usePaging } from '../shared/pager.js';
import { adds, sets } from './changes.js';
import { read, useQuery, useTask } from './desk.js';
import { text, whole } from './fields.js';
import { Form } from './form.js';
import * as Api from './generated.js';
import { Loaded, Report, Title } from './parts.js';

const FIELDS = { title: text('Title'), perUserLimit: whole('Most for one person', 1) };

export function SeriesPage(): VNode {
  const [paging, task] = [usePaging(), useTask('series')];
  const live = useQuery(Api.AllSeriesDocument, { first: 20, after: paging.after });
  const remove = (id: string, title: string): unknown =>
    task.run({
      what: `Delete ${title}`,
      ask: {
        title: `Delete ${title}?`,
        text: 'Its activities stay, without a limit over them.',
        action: 'Delete',
      },
      send: sets(Api.DeleteSeriesDocument, { id }),
      done: `${title} has been deleted.`,
    });
  return (
    <>
      <section class="card stack">
        <Title>Series</Title>
        <p class="muted">
          Activities of which one person may join only so many, such as parallel workshops. Put an activity in
          one under its settings.
        </p>
        <Report task={task} />
        <Loaded live={live}>
          {({ allSeries }) =>
            allSeries.nodes.map(({ id, ...series }) => (
              <details key={id}>
                <summary>
                  {series.title} <small>· {series.perUserLimit} for one person</small>
                </summary>
                <div class="stack">
                  <Form
                    name={id}
                    fields={FIELDS}
                    values={series}
                    latest={() => read(Api.SeriesDocument, { id }).then((data) => data.series)}
                    action="Save"
                    change={({ edited }) => ({
                      what: 'Save',
                      send: sets(Api.UpdateSeriesDocument, { id, input: edited }),
                      done: 'Saved.',
                    })}
                  />
                  <div class="row">
                    <button type="button" data-tone="bad" onClick={() => remove(id, series.title)}>
                      Delete the series
                    </button>
                  </div>
                </div>
              </details>
            ))
          }
        </Loaded>
        <Pager of="Series" paging={paging} info={dataOf(live)?.allSeries.pageInfo} />
      </section>
      <section class="card stack" aria-label="New series">
        <h2>New series</h2>
        <Form
          name="series"
          fields={FIELDS}
          values={{ perUserLimit: 1 }}
          action="Create the series"
          change={({ all }) => ({
            what: `Create ${all.title}`,
            send: adds(Api.CreateSeriesDocument, { input: all }),
            done: `${all.title} has been created.`,
          })}
        />
      </section>
    </>
  );
}
