/**
 * The `TrackedTable` of a trigger's function from before 0.3.0, as JSON. Its source, `prosrc`, is the only record of
 * the columns of its list. `upgradeSql` rewrites the function with this in it, so each source is read once.
 */
export const TRACKS_IN_OLD_SOURCE = `(
  with keys as (
    select match[1] as prefix, match[2] as name, min(place) as place
    from regexp_matches(prosrc, '''([[:alnum:]_.]+):'' [|][|] new[.]"([[:alnum:]_]+)"', 'g') with ordinality found (match, place)
    group by 1, 2
  ), sorts as (
    select match[1] as name, min(place) as place
    from regexp_matches(prosrc, 'is distinct from new[.]"([[:alnum:]_]+)"', 'g') with ordinality found (match, place)
    group by 1
  )
  select jsonb_strip_nulls(jsonb_build_object(
    'table', name,
    'by', array(select keys.name from keys order by place),
    'list', case when listed is not null then array(select sorts.name from sorts order by place) end
  ))
  from substring(prosrc from 'then ''([[:alnum:]_.]+):list''') listed, coalesce(listed, (
    select case name when 'id' then prefix else left(prefix, -1 - length(name)) end from keys limit 1
  )) name
  where name is not null
)`;
