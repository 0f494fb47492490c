export type TextChance = "none" | "possible" | "likely";
