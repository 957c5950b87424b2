export { suggestedLimit } from "./survey/suggestion.js";
export { survey } from "./survey/survey.js";
export type * from "./survey/types.js";
