// Mercurius that also caches each user's own registration, which pays only when users come back.
import { versionOf } from './shared/cache.js';
import { serveMercurius } from './shared/mercurius.js';

await serveMercurius({
  Activity: {
    viewerRegistration: {
      key: ({ self, ctx }) => `${versionOf(ctx.caller?.sub)} ${self.id} ${ctx.caller?.sub}`,
    },
  },
});
