import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { t } from "../../browser/strings.ts";
import { area, clip, enclose, type Box } from "../../image/geometry.ts";

interface Props {
  url?: string;
  boxes: Box[];
  marked?: Box;
  /** Lets the reader drag a box. */
  onDraw?(box: Box): void;
}

/** Smaller drags are clicks. */
const MIN_DRAWN_AREA = 0.002;

const placed = ([x1, y1, x2, y2]: Box): Record<string, string> => ({
  inset: [y1, 1 - x2, 1 - y2, x1].map((edge) => `${100 * edge}%`).join(" "),
});

export function Figure({ url, boxes, marked, onDraw }: Props): JSX.Element | null {
  const start = useRef<Box | undefined>(undefined);
  const drag = (event: PointerEvent): void => {
    const frame = event.currentTarget as HTMLElement;
    const { left, top, width, height } = frame.getBoundingClientRect();
    const [x, y] = [(event.clientX - left) / width, (event.clientY - top) / height];
    const point = clip([x, y, x, y]);
    if (event.type === "pointerdown") {
      start.current = point;
      frame.setPointerCapture(event.pointerId);
    }
    const box = start.current && event.buttons ? enclose([start.current, point]) : undefined;
    if (box && area(box) > MIN_DRAWN_AREA) onDraw!(box);
  };
  if (!url) return null;
  return (
    <div class={onDraw ? "figure drawable" : "figure"} onPointerDown={onDraw && drag} onPointerMove={onDraw && drag}>
      <img src={url} alt={t("previewAlt")} draggable={false} />
      {boxes.map((box, index) => (
        <span class="box" style={placed(box)} data-number={index + 1} aria-hidden="true" />
      ))}
      {marked && <span class="box marked" style={placed(marked)} />}
    </div>
  );
}
