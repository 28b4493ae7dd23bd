// Databases have this table as it is here, so a change to it is a new step of `upgradeSql`.

const RECORD_CONSTRAINT = 'idempotency_record_user_id_key_unique';

export const recordsSql = (): string[] => [
  `create table idempotency_record (
    user_id text not null,
    key text not null,
    fingerprint text not null,
    result json not null,
    created_at timestamptz not null default now(),
    expires_at timestamptz not null,
    constraint ${RECORD_CONSTRAINT} unique (user_id, key)
  )`,
  `create index idempotency_record_expires_at_index on idempotency_record (expires_at)`,
  `alter table idempotency_record replica identity using index ${RECORD_CONSTRAINT}`,
];
