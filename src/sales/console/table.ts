import { Migration } from '@mikro-orm/migrations';
import { EntitySchema } from '@mikro-orm/postgresql';
import { instantColumn } from '../model/columns.js';

export const ConsoleInstance = new EntitySchema<{ id: string; report: object; heardAt: Date }>({
  name: 'ConsoleInstance',
  properties: { id: { type: 'uuid', primary: true }, report: { type: 'json' }, heardAt: instantColumn },
});

export const ConsoleSample = new EntitySchema<{ heardAt: Date; instanceId: string; samples: object }>({
  name: 'ConsoleSample',
  properties: {
    heardAt: { ...instantColumn, primary: true },
    instanceId: { type: 'uuid', primary: true },
    samples: { type: 'json' },
  },
});

// Released: databases have run this SQL, so it never changes. Add a migration instead.
export class CreateConsoleTables extends Migration {
  override up(): void {
    // Unlogged: a report then waits for no disk and no standby, and is worth nothing after a crash.
    this.addSql(`create unlogged table console_instance (
      id uuid primary key,
      report jsonb not null,
      heard_at timestamptz(3) not null
    )`);
    this.addSql(`create unlogged table console_sample (
      heard_at timestamptz(3) not null,
      instance_id uuid not null,
      samples jsonb not null,
      primary key (heard_at, instance_id)
    )`);
  }
}

/**
 * A crash or a failover empties an unlogged table. Live instances report again, but a dead one would be forgotten
 * just when the operator needs to know of it. The samples, which are most of the bytes, stay unlogged.
 */
export class KeepInstancesInCrash extends Migration {
  override up(): void {
    this.addSql('alter table console_instance set logged');
    this.addSql(`update console_instance set report = jsonb_set(report, '{tallies,claimedAtMs}', '{}')`);
  }
}
