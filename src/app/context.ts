import type { BreakwaterContext } from '../index.js';
import * as activityCommands from './activities/commands.js';
import * as activityLoaders from './activities/loaders.js';
import * as catalogCommands from './catalog/commands.js';
import * as catalogLoaders from './catalog/loaders.js';
import * as orderCommands from './orders/commands.js';
import * as orderLoaders from './orders/loaders.js';

export const loaders = { ...activityLoaders, ...catalogLoaders, ...orderLoaders };

export const commands = { ...activityCommands, ...catalogCommands, ...orderCommands };

export type Context = BreakwaterContext<typeof loaders, typeof commands>;
