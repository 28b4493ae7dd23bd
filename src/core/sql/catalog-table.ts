import { atHome, HOME, MAY_CREATE, type Step } from './step.js';

/**
 * Where instances keep the fingerprints that they last saw. It is unlogged, so that no publication has it: a crash
 * empties it, but voids every cached value anyway. Each role gets the rights that it has on the epoch's table, or an
 * instance with only the rights that it was told to have would not start after the upgrade.
 */
export const catalogTable: Step = `select 'the table change_log_catalog is missing' as problem,
  concat(${atHome('create unlogged table %1$I.change_log_catalog (subject oid primary key, fingerprint text not null)')}, (
    select string_agg(format('; grant %s on %I.change_log_catalog to %s', privilege_type, ${HOME},
      case grantee when 0 then 'public' else grantee::regrole::text end), '')
    from pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner))) where oid = to_regclass('change_log_epoch')
  )) as statement,
  ${MAY_CREATE} as allowed
  where to_regclass('change_log_catalog') is null`;
