// What version 0.1.0 left in a database, for tests of `upgradeSql()` that need no build of that release.
import { changeLogSql } from '../../src/core/sql/change-log.js';
import { recordsSql } from '../../src/core/sql/records.js';
import { attachSql, fixSearchPath, functionOf, listColumns } from '../../src/core/sql/triggers.js';
import { columnPrefix, listTag } from '../../src/core/freshness/tags.js';

export const firstTablesSql = () => [...changeLogSql(), ...recordsSql()];

export function firstTriggerSql(tracked) {
  const { table, by = ['id'], list } = tracked;
  const tags = by.flatMap((column) => {
    const tagOf = (row) => `'${columnPrefix(table, column)}' || ${row}."${column}"::text`;
    return [tagOf('new'), `nullif(${tagOf('old')}, ${tagOf('new')})`];
  });
  if (list) {
    const moved = listColumns(tracked).map((name) => ` or old."${name}" is distinct from new."${name}"`);
    tags.push(`case when tg_op <> 'UPDATE'${moved.join('')} then '${listTag(table)}' end`);
  }
  return [
    `create or replace function ${functionOf(table)} returns trigger language plpgsql security definer as $$
    begin
      if tg_op = 'TRUNCATE' then
        insert into change_log (tag) values ('*');
      else
        insert into change_log (tag) select unnest(array_remove(array[${tags.join(', ')}], null));
      end if;
      return null;
    end $$`,
    fixSearchPath(functionOf(table)),
    ...attachSql(tracked),
  ];
}
