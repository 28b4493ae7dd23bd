export type { Fixtures } from './fixtures.js';
export { createTestKit, type Subject, type TestKit, type TestResult } from './kit.js';
