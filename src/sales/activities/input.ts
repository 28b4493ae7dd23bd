import { z } from 'zod';
import { questions } from '../shared/questions.js';
import {
  count,
  description,
  listingChanges,
  name,
  newListing,
  newWindow,
  orElse,
  waitlistMode,
  windowChanges,
} from '../shared/input.js';
import { requirements } from '../shared/requirements.js';

const fields = {
  title: name,
  description,
  capacity: count,
  seriesId: z.string().nullish(),
  requires: requirements,
};

export const NewActivity = z.object({
  ...fields,
  ...newWindow,
  ...newListing,
  questions: orElse(questions, []),
  waitlist: orElse(waitlistMode, 'OFF'),
});
export type NewActivity = z.infer<typeof NewActivity>;

export const ActivityChanges = z
  .object({ ...fields, ...windowChanges, ...listingChanges, questions, waitlist: waitlistMode })
  .partial();
export type ActivityChanges = z.infer<typeof ActivityChanges>;
