import * as mikro from '@mikro-orm/postgresql';
import * as library from '../../../src/adapters/index.js';
import { testDriver } from './driver-suite.js';
import { testEntityLoaders } from './entity-suite.js';

testDriver(6, async () => ({ mikro, library }));
testEntityLoaders(6, async () => mikro);
