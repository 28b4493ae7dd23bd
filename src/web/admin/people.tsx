// A list of registrations, orders or waitlist entries, with its search, its filter, its export and each row's actions.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Operation } from '../shared/api.js';
import { dataOf } from '../shared/live.js';
import { Pager, usePaging } from '../shared/pager.js';
import { AnswerList, AnswersForm } from './answers.js';
import { type Change, useQuery, useTask } from './desk.js';
import { erasure } from './erase.js';
import { Export } from './export.js';
import type * as Api from './generated.js';
import { Loaded, Report, Search, Select, Time } from './parts.js';
import type { Asked } from './questions.js';

interface Person {
  id: string;
  userId: string;
  name: string | null;
  email: string | null;
  status: string;
  createdAt: string;
  answers: readonly Api.GivenAnswerFragment[];
}

interface RowProps<Row> {
  asked: Asked;
  badge(row: Row): VNode;
  details?(row: Row): ComponentChildren;
  /** By the words on the button. */
  actions(row: Row, who: string): Record<string, Change | false>;
}

interface Props<Data, Row, Status> extends RowProps<Row> {
  title: string;
  sale: { id: string; name: string };
  query: Operation<
    Data,
    { id: string; status?: Status | null; after?: string | null; search?: string | null }
  >;
  listOf(data: Data): { nodes: readonly Row[]; pageInfo: Api.PageFragment } | null | undefined;
  /** The first is shown at the start, and '' stands for all. */
  statuses: [NoInfer<Status> | '', string][];
  exportUrl: string;
  /** Shown below the list. */
  children?: ComponentChildren;
}

export function People<Data, Row extends Person, Status extends string>(
  props: Props<Data, Row, Status>,
): VNode {
  const { title, sale, statuses } = props;
  const person = new URLSearchParams(location.search).get('person');
  const [status, setStatus] = useState(person ? '' : statuses[0]![0]);
  const [search, setSearch] = useState(person ?? '');
  const filter = { id: sale.id, status: status || null, search: search.trim() || null };
  const paging = usePaging(JSON.stringify(filter));
  const variables = { ...filter, after: paging.after };
  const live = useQuery(props.query, variables);
  const data = dataOf(live);
  const list = data && props.listOf(data);

  // An action often takes its row out of the list. The last such row keeps its place, so that its message is seen.
  const view = JSON.stringify(variables);
  const [acted, setActed] = useState<{ view: string; row: Row; index: number }>();
  const listed = list?.nodes ?? [];
  const gone = acted?.view === view && !listed.some(({ id }) => id === acted.row.id) ? acted : undefined;
  const rows = gone ? listed.toSpliced(gone.index, 0, gone.row) : listed;
  const shown = statuses.find(([value]) => value === status)![1].toLowerCase();

  return (
    <section class="card stack" aria-label={title}>
      <div class="row apart">
        <h2>{title}</h2>
        <Export
          label={`Export ${shown}${filter.search ? ' (whole list)' : ''}`}
          url={props.exportUrl + (status && `&status=${status}`)}
          name={`${sale.name}, ${title.toLowerCase()}, ${shown}`}
        />
      </div>
      <div class="row apart">
        <Search label="Start of a name or email" value={search} onChange={setSearch} />
        <Select<Status | ''> label="Show" value={status} choices={statuses} onChange={setStatus} />
      </div>
      <Loaded live={live}>
        {() =>
          rows.length === 0 ? (
            <p class="muted">Nobody{status && filter.search && ' with that status. Try showing all'}.</p>
          ) : (
            <ul class="list">
              {rows.map((row) => (
                <PersonRow
                  {...props}
                  key={row.id}
                  row={row}
                  gone={row === gone?.row}
                  onAction={() => setActed({ view, row, index: listed.indexOf(row) })}
                />
              ))}
            </ul>
          )
        }
      </Loaded>
      <Pager of={title} paging={paging} info={list?.pageInfo} />
      {props.children}
    </section>
  );
}

function PersonRow<Row extends Person>({
  row,
  gone,
  asked,
  onAction,
  ...props
}: RowProps<Row> & { row: Row; gone: boolean; onAction(): void }): VNode {
  const task = useTask(row.id);
  const [editing, setEditing] = useState(false);
  const editable =
    !gone && asked.questions.length > 0 && ['CONFIRMED', 'HELD', 'WAITING'].includes(row.status);
  const who = row.name ?? row.userId;
  const actions = gone ? {} : { ...props.actions(row, who), Erase: erasure(row.userId, who) };
  return (
    <li class="row apart">
      <div>
        <p>
          <b>{who}</b> {!gone && props.badge(row)}
        </p>
        {gone ? (
          <p class="muted">No longer in this list.</p>
        ) : (
          <>
            <p class="muted">
              {[row.email, row.name && row.userId].map((part) => part && `${part} · `)}
              <Time at={row.createdAt} />
            </p>
            {props.details?.(row)}
            <AnswerList answers={row.answers} asked={asked} />
          </>
        )}
      </div>
      <div class="row">
        {editable && (
          <button
            type="button"
            aria-label={`Answers: ${who}`}
            aria-expanded={editing}
            onClick={() => setEditing(!editing)}
          >
            Answers
          </button>
        )}
        {Object.entries<Change | false>(actions).map(
          ([label, change]) =>
            change && (
              <button
                key={label}
                type="button"
                aria-label={`${label}: ${who}`}
                onClick={() => (onAction(), void task.run(change))}
              >
                {label}
              </button>
            ),
        )}
      </div>
      <Report task={task} />
      {editable && editing && <AnswersForm id={row.id} answers={row.answers} asked={asked} />}
    </li>
  );
}
