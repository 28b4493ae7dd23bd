// Both are stored as JSON: questions with their activity or product, and answers with their registration, order or entry.

export interface Question {
  key: string;
  label: string;
  required: boolean;
  choices: string[];
}

export interface Asking {
  questions: Question[];
  /** No key is in both lists. */
  formerQuestions: Question[];
}

export interface Answer {
  key: string;
  value: string;
}
