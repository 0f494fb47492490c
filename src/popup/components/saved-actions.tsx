import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../browser/strings.ts";
import type { TaughtWord } from "../../shared/correction.ts";
import { WordChoice } from "./word-choice.tsx";

interface Props {
  word?: TaughtWord | null;
  /** Absent after a denial, which teaches no word. */
  onDecide?(word: TaughtWord | null): void;
  onUndo(): void;
  /** The control that had the focus has gone. */
  onClosed(): void;
}

/** What the user can do about a correction that they have just saved. */
export function SavedActions({ word, onDecide, onUndo, onClosed }: Props): JSX.Element {
  const [choosing, setChoosing] = useState(false);
  const close = (): void => {
    setChoosing(false);
    onClosed();
  };
  const decide = (chosen: TaughtWord | null): void => {
    onDecide!(chosen);
    close();
  };
  if (choosing) return <WordChoice word={word} onSave={decide} onCancel={close} />;
  return (
    <div class="row">
      {onDecide && <button onClick={() => setChoosing(true)}>{t("changeLearning")}</button>}
      <button onClick={onUndo}>{t("undo")}</button>
    </div>
  );
}
