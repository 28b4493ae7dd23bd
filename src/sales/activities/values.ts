import type { Plain } from '../../core/index.js';
import type { Question } from '../questions/entities.js';
import type { Result } from '../shared/results.js';
import type { Activity, Registration } from './entities.js';

export type ActivityValue = Omit<Plain<Activity>, 'questions'>;
export type QuestionValue = Omit<Question, 'choices'> & { activityId: string };
export type RegistrationValue = Plain<Registration>;
export type ActivityPayloadValue = Result<'activityId'>;
export type RegistrationPayloadValue = Result<'registrationId' | 'activityId'>;
