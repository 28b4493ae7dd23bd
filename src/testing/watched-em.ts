import type { EntityManager } from '@mikro-orm/postgresql';

const WRITES = /^(create|assign|(insert|upsert)(Many)?|(persist|remove)(AndFlush)?)$/;
/** These give the number of rows that they changed. */
const MAY_WRITE = /^native(Update|Delete)$/;

/** The `em` fixture, which calls `onWrite` where the real one would have written. It cannot tell what SQL does. */
export const watchedEm = (em: EntityManager, onWrite: () => void): EntityManager =>
  new Proxy(em, {
    get(target, name) {
      const member: unknown = Reflect.get(target, name);
      if (typeof member !== 'function' || typeof name !== 'string') return member;
      if (!WRITES.test(name) && !MAY_WRITE.test(name)) return member;
      return (...args: unknown[]): unknown => {
        const result: unknown = Reflect.apply(member, target, args);
        if (MAY_WRITE.test(name)) return Promise.resolve(result).then((rows) => (rows && onWrite(), rows));
        onWrite();
        return result;
      };
    },
  });
