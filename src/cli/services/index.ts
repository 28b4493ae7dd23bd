export { postgresHome, stateFolder } from './folders.js';
export { freePort } from './ports.js';
export { startPostgres, type PostgresOptions, type PostgresServer } from './postgres.js';
export { privateDatabaseUrl, startPrivateServices, type PrivateServices } from './private-services.js';
export { ensurePostgres, ensureRedis } from './programs.js';
export { startRedis, type RedisOptions, type RedisServer } from './redis.js';
export { developmentSecret } from './secrets.js';
