import { createVerifier } from 'fast-jwt';

const verify = createVerifier({ key: process.env.JWT_SECRET, algorithms: ['HS256'], cache: 10_000 });

/** Throws on a bad token. */
export const userOf = (authorization) =>
  authorization ? verify(authorization.slice('Bearer '.length)).sub : null;
