import type { ModelFamily } from "./base/vision-language.ts";
import { SMOLVLM } from "./smolvlm/index.ts";

/** The vision-language model in use. It must be of the family that models/lock.json pins. */
export const CAPTIONER: ModelFamily = SMOLVLM;
