import { sql } from '../../adapters/public.js';
import { hashSql, prefixSql } from '../inventory/draw.js';

/**
 * The rank of a row of `waitlist_entry`, in a statement whose row of `waitlist` is named `line`. It is null for an
 * entry that left before the draw. It looks in the one bucket that could have the entry.
 */
export const rankInLine = sql`case
  when waitlist_entry.ticket > line.drawn_tickets then waitlist_entry.ticket - line.drawn_tickets + line.drawn_count
  else (select places_before + array_position(entry_ids, waitlist_entry.id) from waitlist_draw
    where sale_id = line.sale_id
      and bucket = ${prefixSql(hashSql(sql`line.seed`, sql`waitlist_entry.id`), sql`line.bucket_bits`)}) end`;
