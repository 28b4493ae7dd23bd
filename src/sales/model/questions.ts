// Both are stored as JSON: questions with their activity, and answers with their registration or entry.

export interface Question {
  key: string;
  label: string;
  required: boolean;
  choices: string[];
}

export interface Answer {
  key: string;
  value: string;
}
