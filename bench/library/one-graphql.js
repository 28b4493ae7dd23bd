// The library is loaded from ../../dist, where it would find the checkout's graphql. Its host here has another copy.
import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) register(import.meta.url);

export const resolve = (specifier, context, next) =>
  next(specifier, /^graphql($|\/)/.test(specifier) ? { ...context, parentURL: import.meta.url } : context);
