export const MAX_FILE_BYTES = 64 * 2 ** 20;
export const MAX_FILE_PIXELS = 128_000_000;
export const MAX_CAPTION_LENGTH = 500;
export const MAX_WORD_LENGTH = 60;
export const MAX_DETAIL = 7;
export const DEFAULT_DETAIL = 3;
export const MAX_QUESTION_LENGTH = 200;
