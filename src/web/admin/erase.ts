import { sets } from './changes.js';
import type { Change } from './desk.js';
import { EraseUserDocument } from './generated.js';

export const erasure = (userId: string, who = userId): Change => ({
  what: 'Erase',
  ask: {
    title: `Erase ${who}?`,
    text: 'Their id, name, email and answers are removed from every sale, and they leave every line. Their places and orders stay, without a name. This cannot be undone.',
    action: 'Erase',
  },
  send: sets(EraseUserDocument, { userId }),
  done: 'Whatever was stored about this person has been erased.',
  refusals: {
    NOT_FOUND: 'Nothing is stored under that user id. A name or an email is not one: search for those.',
  },
});
