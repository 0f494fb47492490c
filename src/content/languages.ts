/** The languages that a picture's text is likely in, as far as the page itself can tell. */
export const likelyLanguages = (): string[] => [...navigator.languages, document.documentElement.lang];
