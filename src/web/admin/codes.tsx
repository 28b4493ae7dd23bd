import type { VNode } from 'preact';
import { count } from '../shared/format.js';
import { dataOf } from '../shared/live.js';
import { Pager, usePaging } from '../shared/pager.js';
import { sets } from './changes.js';
import { useQuery, useTask } from './desk.js';
import * as field from './fields.js';
import { Form } from './form.js';
import * as Api from './generated.js';
import { Loaded, Report } from './parts.js';

const FIELDS = {
  codes: field.codes,
  uses: field.whole('Uses of each', 1, 'A code that the sale already has gets this number.'),
};

export function Codes({ saleId }: { saleId: string }): VNode {
  const paging = usePaging();
  const live = useQuery(Api.CodesDocument, { id: saleId, after: paging.after });
  const node = dataOf(live)?.node;
  const list = node && 'codes' in node ? node.codes : undefined;
  return (
    <section class="card stack" aria-label="Codes">
      <h2>Codes</h2>
      <Loaded live={live}>
        {() =>
          list?.nodes.length ? (
            <ul class="list">
              {list.nodes.map((code) => (
                <Code key={code.code} saleId={saleId} {...code} />
              ))}
            </ul>
          ) : (
            <p data-tone="warn">A code is needed, and there is none yet.</p>
          )
        }
      </Loaded>
      <Pager of="Codes" paging={paging} info={list?.pageInfo} />
      <details>
        <summary>Add codes</summary>
        <Form
          name={`codes:${saleId}`}
          fields={FIELDS}
          values={{ uses: 1 }}
          action="Save the codes"
          change={({ all }) => ({
            what: 'Save the codes',
            send: sets(Api.SetCodesDocument, { id: saleId, ...all }),
            done: `${count(all.codes.length, 'code')} saved.`,
          })}
        />
      </details>
    </section>
  );
}

function Code({ saleId, code, uses, used }: { saleId: string } & Api.CodeFragment): VNode {
  const task = useTask(`code:${saleId}:${code}`);
  const end = (): unknown =>
    task.run({
      what: 'End the code',
      ask: {
        title: `End ${code}?`,
        text: 'Those who have used it keep what they have.',
        action: 'End the code',
      },
      send: sets(Api.SetCodesDocument, { id: saleId, codes: [code], uses: 0 }),
    });
  return (
    <li class="row apart">
      <p>
        <code>{code}</code>{' '}
        <span class="muted">
          {used.toLocaleString()} {uses > 0 ? `of ${uses.toLocaleString()} used` : 'used, and ended'}
        </span>
      </p>
      {uses > 0 && (
        <button type="button" aria-label={`End: ${code}`} onClick={end}>
          End
        </button>
      )}
      <Report task={task} />
    </li>
  );
}
