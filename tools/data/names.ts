/** The open vocabulary: reads names.txt. */
import { readFileSync } from "node:fs";
import type { NameEntry } from "../../src/english/names.ts";
import { CATEGORIES, type Category } from "../../src/shared/description.ts";

export interface NameList {
  names: Record<string, NameEntry>;
  categories: Map<string, Category>;
  settings: string[];
}

export function listedNames(): NameList {
  const list: NameList = { names: {}, categories: new Map(), settings: [] };
  const lines = readFileSync(new URL("names.txt", import.meta.url), "utf8").split("\n");
  for (const line of lines.filter((text) => text && !text.startsWith("#"))) {
    const [parent, members] = line.split(": ");
    const group = /^\[(\w+)\]$/.exec(parent)?.[1];
    for (const member of members.split(", ")) {
      const [first, ...others] = member.split(" = ").map((word) => ({
        name: word.replace(/^(the|a) |\*$/g, ""),
        article: word.endsWith("*") ? "" : /^(the|a) /.exec(word)?.[1],
      }));
      const activity = group === "activities" || undefined;
      list.names[first.name] = { broader: group ? undefined : parent, article: first.article, activity };
      for (const { name, article } of others) list.names[name] = { broader: first.name, article, alias: true };
      if (group === "settings") list.settings.push(first.name);
      const category = CATEGORIES.find((name) => name === group) ?? list.categories.get(parent) ?? "other";
      for (const { name } of [first, ...others]) list.categories.set(name, category);
    }
  }
  return list;
}
