/** The manual's example of a claim handler: each note can be liked three times. */
import { type ClaimHandler, defineLock, sql } from '../../../src/core/index.js';

type Like = { id: number; userId: string };
type Counts = { likes: Record<number, number> | null };

const noteLock = defineLock({ table: 'note', by: 'id', key: 'integer' });

export const likes: ClaimHandler<Like, Counts, { outcome: string; id: number }> = {
  name: 'likes',
  locks: ({ id }) => [noteLock(String(id))],
  read: (claims) => sql`select json_object_agg(id, likes) as likes
    from note where id = any(${claims.map(({ id }) => id)}::int[])`,
  decide({ likes }, claims) {
    const counts = { ...likes };
    const accepted: Like[] = [];
    const results = claims.map(({ id, userId }) => {
      if (counts[id] === undefined) return { outcome: 'NOT_FOUND', id };
      if (counts[id] >= 3) return { outcome: 'FULL', id };
      counts[id]++;
      accepted.push({ id, userId });
      return { outcome: 'OK', id };
    });
    const liked = sql`json_to_recordset(${JSON.stringify(accepted)}) as liked (id int, "userId" text)`;
    const write = () => [
      sql`insert into note_like (note_id, user_id) select * from ${liked} returning note_id`,
      sql`update note set likes = likes + (select count(*) from write_0 where note_id = note.id)
        where id in (select note_id from write_0)`,
    ];
    return { results, write };
  },
};
