import type { ModelSpec } from "../base/vision-language.ts";

/** The side, in pixels, of the picture that the student sees. The stock tower sees 512. */
export const LOW_RESOLUTION = 256;

export const SMOLVLM_SPEC: ModelSpec = {
  template: {
    beforeImage: "<|im_start|>User:<fake_token_around_image><global-img>",
    afterImage: "<fake_token_around_image>",
    beforeAnswer: "<end_of_utterance>\nAssistant:",
    endOfAnswer: "<end_of_utterance>",
    nextTurn: "\nUser: ",
  },
  sizes: { patchGrid: 16, patchWidth: 768, tokenWidth: 960 },
};
