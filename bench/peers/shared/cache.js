// What the three in-memory caches have in common.

/** Holds the widest workload twice over. */
export const CACHE_ENTRIES = 40_000;

/** Longer than a run, so nothing is loaded again for its age alone. */
export const TTL_SECONDS = 1800;

// They invalidate by putting a version in the key. Apollo's cache has no other way, and purging the
// other two lets a load that began before the commit put the old value back. This is right for one
// process that makes every write itself, which is all that these caches are asked to be here.
const versions = new Map();

/** Of an activity, or of a user's registrations. */
export const versionOf = (id) => versions.get(id) ?? 0;

export const outdate = (...ids) => ids.forEach((id) => versions.set(id, versionOf(id) + 1));
