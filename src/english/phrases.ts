import messages from "../../_locales/en/messages.json" with { type: "json" };

export type PhraseKey = keyof typeof messages;

/** A fixed phrase of a description. It joins the model's English words, so it is English in any interface language. */
export const fixedPhrase = (key: PhraseKey, ...values: string[]): string =>
  messages[key].message.replace(/\$(\d)/g, (_, place: string) => values[Number(place) - 1]);
