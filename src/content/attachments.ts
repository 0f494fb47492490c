/** Pictures that the user chooses, pastes or drops in order to post them. */
import { compact, difference } from "es-toolkit";
import { defectsOf, phrase } from "../browser/phrasing.ts";
import { t } from "../browser/strings.ts";
import { codeOf } from "../shared/failure.ts";
import type { Worded } from "../shared/protocol.ts";
import { TEXT_FIELD } from "./alt-field.ts";
import { announce } from "./announcer.ts";
import type { Descriptions } from "./descriptions.ts";
import { isInEditor } from "./dom.ts";
import { notePlace } from "./place.ts";
import { Tracked } from "./tracked.ts";

const MAX_KEPT = 10;
/** By then the post has gone, or the composer shows a preview of its own. */
const KEPT_MS = 15 * 60_000;

export class Attachments {
  pictures: Tracked[] = [];

  constructor(
    private readonly descriptions: Descriptions,
    signal: AbortSignal,
  ) {
    const options = { capture: true, signal };
    const onTrusted = <Type extends keyof WindowEventMap>(
      type: Type,
      filesOf: (event: WindowEventMap[Type], target: Element) => FileList | null | undefined | false,
    ): void =>
      addEventListener(
        type,
        (event) => event.isTrusted && void this.add([...(filesOf(event, event.composedPath()[0] as Element) || [])]),
        options,
      );
    onTrusted("input", (_, target) => target instanceof HTMLInputElement && target.files);
    onTrusted(
      "paste",
      ({ clipboardData }, target) => (target.matches(TEXT_FIELD) || isInEditor(target)) && clipboardData?.files,
    );
    onTrusted("drop", ({ dataTransfer }) => dataTransfer?.files);
  }

  private async add(files: File[]): Promise<void> {
    const added = files
      .filter(({ type }) => type.startsWith("image/"))
      .slice(0, MAX_KEPT)
      .map((blob) => Object.assign(new Tracked(new Image()), { source: { blob }, shown: true }));
    if (!added.length) return;
    this.pictures = [...this.pictures, ...added].slice(-MAX_KEPT);
    setTimeout(() => (this.pictures = difference(this.pictures, added)), KEPT_MS);
    notePlace("attachment", added[0].element);
    const { preferences } = this.descriptions;
    if (preferences.mode !== "auto") return;
    const said = (words: Worded): string[] => [phrase(words, preferences), defectsOf(words)];
    for (const [index, picture] of added.entries()) {
      // The page can find a notice. It has the file, but not the user's teaching.
      const words = await this.descriptions.untaught(picture).then(said, (error: unknown) => [t(codeOf(error))]);
      const isLast = index === added.length - 1;
      const parts = [
        added.length > 1 ? t("attachedOneOf", index + 1, added.length) : t("attached"),
        ...words,
        isLast && preferences.shortcut && t("attachedHint", preferences.shortcut),
      ];
      announce(compact(parts).join(" "));
    }
  }
}
