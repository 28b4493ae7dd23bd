import { type Answer, subscribe } from '../shared/api.js';
import { Session } from '../shared/session.js';
import { ViewerChangedDocument } from './generated.js';

export const session = new Session('visitor');

export const viewerChanges = (signal: AbortSignal): AsyncIterable<Answer<unknown>> =>
  subscribe(ViewerChangedDocument, {}, { as: session, signal });
