import type { BreakwaterContext } from '../../adapters/public.js';
import { signedIn } from '../../server/public.js';
import type { Resolvers } from '../generated/resolvers.js';
import { defineSalesFeature } from '../shared/feature.js';
import { checkedAnswers } from '../shared/questions.js';
import * as commands from './commands.js';
import * as loaders from './loaders.js';

type Context = BreakwaterContext<typeof loaders, typeof commands>;

const resolvers: Resolvers<Context> = {
  Activity: {
    questions: async ({ id }, _, { loaders }) => (await loaders.activityQuestions.load(id))?.questions ?? [],
    formerQuestions: async ({ id }, _, { loaders }) =>
      (await loaders.activityQuestions.load(id))?.formerQuestions ?? [],
  },

  Product: {
    questions: async ({ id }, _, { loaders }) => (await loaders.productQuestions.load(id))?.questions ?? [],
    formerQuestions: async ({ id }, _, { loaders }) =>
      (await loaders.productQuestions.load(id))?.formerQuestions ?? [],
  },

  Question: {
    choices: async ({ owner, ownerId, key }, _, { loaders }) =>
      (await loaders[`${owner}Choices`].load({ ownerId, key })) ?? [],
  },

  Mutation: {
    updateAnswers: (_, { id, answers }, { commands, caller }) =>
      commands.updateAnswers({ id, answers: checkedAnswers(answers), caller: signedIn(caller()) }),
  },
};

export const questions = defineSalesFeature({ name: 'questions', resolvers, loaders, commands });
