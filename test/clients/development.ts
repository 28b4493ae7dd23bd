// Apollo Client warns only in development, and reads this when it is first imported.
globalThis.__DEV__ = true;
