// The floor for a signed-in crowd: a hand-written handler with no GraphQL, no Redis, no cache of rows and no limits.
// It verifies each token, gathers all who are waiting, and sends one statement for them, on Breakwater's tables and
// under their triggers. It answers no retry: a key that came twice would fail its whole batch.
import { randomUUID } from 'node:crypto';
import { claimsOf } from './shared/auth.js';
import { listen, withBody } from './shared/listen.js';
import { prepared, statusSql } from './shared/store.js';

const selectPage = prepared(
  'page',
  `select id, title, description, opens_at as "opensAt", remaining, ${statusSql('remaining')} as status, (
     select json_object_agg(who, own.id) from unnest($2::text[]) as who, lateral (
       select id from registration where activity_id = $1 and user_id = who and status = 'CONFIRMED' limit 1
     ) as own
   ) as registrations
   from activity join activity_seats on activity_id = id where id = $1`,
);

const insertSignUps = prepared(
  'sign-ups',
  `with seats as (select remaining from activity_seats where activity_id = $1 and remaining > 0 for update),
   won as (
     select asked.* from seats, unnest($2::uuid[], $3::text[], $4::text[]) with ordinality as asked (id, who, key, place)
     where place <= remaining
   ), counter as (
     update activity_seats set remaining = remaining - (select count(*) from won)
     where activity_id = $1 and exists (select from won)
   ), registrations as (insert into registration (id, activity_id, user_id) select id, $1, who from won),
   records as (
     insert into idempotency_record (user_id, key, fingerprint, result, expires_at)
     select who, key, 'register ' || $1, json_build_object('id', id), now() + interval '24 hours' from won
   )
   select count(*)::int as won from won`,
);

async function pages(id, batch) {
  const [{ registrations, ...activity }] = await selectPage([id, batch.map(({ userId }) => userId)]);
  const start = `{"data":{"activity":${JSON.stringify(activity).slice(0, -1)}`;
  return batch.map(({ userId }) => {
    const own = registrations?.[userId];
    return userId ? `${start},"viewerRegistration":${own ? `{"id":"${own}"}` : null}}}}` : `${start}}}}`;
  });
}

async function signUps(id, batch) {
  const ids = batch.map(() => randomUUID());
  const [{ won }] = await insertSignUps([
    id,
    ids,
    batch.map(({ userId }) => userId),
    batch.map(({ key }) => key),
  ]);
  const answer = (outcome, registration) =>
    `{"data":{"register":{"outcome":"${outcome}","replayed":false,"registration":${registration}}}}`;
  return ids.map((own, place) => (place < won ? answer('OK', `{"id":"${own}"}`) : answer('SOLD_OUT', null)));
}

/** One statement at a time for each activity. Those who come meanwhile go together in the next. */
function gathered(serve) {
  const waiting = new Map();
  async function drain(id, queue) {
    for (let batch; (batch = queue.splice(0)).length > 0;)
      for (const [index, body] of (await serve(id, batch)).entries())
        batch[index].response
          .writeHead(200, { 'content-type': 'application/json', 'content-length': body.length })
          .end(body);
    waiting.delete(id);
  }
  return (id, asked) => {
    if (!waiting.has(id)) setImmediate(drain, id, waiting.set(id, []).get(id));
    waiting.get(id).push(asked);
  };
}

const [read, write] = [pages, signUps].map(gathered);

listen(
  withBody(({ headers }, response, chunks) => {
    const { id, key } = JSON.parse(Buffer.concat(chunks)).variables;
    (key ? write : read)(id, { userId: claimsOf(headers.authorization)?.sub, key, response });
  }),
);
