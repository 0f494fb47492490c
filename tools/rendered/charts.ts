/** Charts and diagrams, drawn at random. */
import { range, sum } from "es-toolkit";
import { CENTRED, type Canvas } from "./canvas.ts";
import type { Design } from "./designs.ts";

type Form = (canvas: Canvas, ink: string, size: number) => void;

export const chart: Design = (canvas) => {
  const { random, width } = canvas;
  const [paper, ink] = random.chance(0.7) ? ["white", "#222"] : canvas.contrast();
  const size = random.between(11, 24);
  canvas.fill(paper);
  random.pick([pie, plot, plot, plot, diagram])(canvas, ink, size);
  if (random.chance(0.7)) canvas.write(canvas.words(2, 4), width / 2, 4, size * 1.2, width, { ...CENTRED, fill: ink });
};

const pie: Form = (canvas, ink, size) => {
  const { random, width, height } = canvas;
  const radius = Math.min(width, height) * random.between(0.28, 0.47);
  const [x, y, squash] = [width * random.between(0.42, 0.55), height * 0.53, random.pick([1, 1, 0.7])];
  const shares = range(random.integer(3, 7)).map(() => random.between(0.15, 1));
  const at = (share: number, reach = 1): number[] => {
    const angle = (2 * Math.PI * share) / sum(shares);
    return [x + reach * radius * Math.cos(angle), y + reach * squash * radius * Math.sin(angle)];
  };
  const [stroke, labelReach] = [random.pick(["none", "white", "black"]), random.pick([0.6, 1.15])];
  const slices = shares.map((share, index) => ({ share, from: sum(shares.slice(0, index)) }));
  for (const { share, from } of slices) {
    const arc = `A${radius} ${radius * squash} 0 ${Number(share > sum(shares) / 2)} 1 ${at(from + share)}`;
    canvas.draw("path", { d: `M${x} ${y} L${at(from)} ${arc}Z`, fill: canvas.colour(40, 75), stroke });
  }
  for (const { share, from } of slices) {
    const [left, top] = at(from + share / 2, labelReach);
    const label = `${canvas.words(1, 1)} ${Math.round((100 * share) / sum(shares))}%`;
    canvas.write(label, left, top - size, size, radius, { ...CENTRED, fill: ink });
  }
};

const plot: Form = (canvas, ink, size) => {
  const { random, width, height } = canvas;
  const [left, top] = [size * 4, height * random.between(0.1, 0.25)];
  const [across, rise] = [width - left - 20, height * random.between(0.75, 0.9) - top];
  const [fill, stroke] = [random.pick(["none", "none", canvas.colour(80, 95)]), random.pick(["none", ink])];
  canvas.draw("rect", { x: left, y: top, width: across, height: rise, fill, stroke });
  const [grid, numbered, unit] = [random.pick([0, 0.25]), random.chance(0.85), random.pick([1, 5, 20, 500])];
  for (const tick of range(6)) {
    const y = top + rise * (1 - tick / 5);
    canvas.draw("rect", { x: left, y, width: across, height: 1, fill: ink, opacity: tick ? grid : 1 });
    if (!numbered) continue;
    canvas.write(String(tick * unit), 6, y - size * 0.7, size, left, { fill: ink });
    canvas.write(String(1970 + tick * 10), left + (tick * across) / 6, top + rise + 4, size, left, { fill: ink });
  }
  const form = random.pick(["bars", "bars", "lines", "lines", "dots"]);
  const count = form === "bars" ? random.integer(4, 12) : random.pick([8, 30, 120]);
  const [step, series] = [across / count, random.integer(1, 3)];
  for (const offset of range(series)) {
    const colour = canvas.colour(30, 60);
    let level = random.between(0.2, 0.8);
    const points = range(count).map((index) => {
      level = Math.min(0.97, Math.max(0.05, level + random.between(-1, 1.2) / Math.sqrt(count)));
      return [left + (index + (0.8 * offset) / series) * step + 3, top + rise * (1 - level)];
    });
    if (form === "lines") {
      const line = { fill: "none", stroke: colour, "stroke-width": random.between(1, 4) };
      canvas.draw("polyline", { points: points.join(" "), ...line });
    }
    for (const [x, y] of points) {
      if (form === "dots") canvas.draw("circle", { cx: x, cy: y, r: 4, fill: colour });
      if (form === "bars")
        canvas.draw("rect", { x, y, width: (0.7 * step) / series, height: top + rise - y, fill: colour });
    }
  }
};

const diagram: Form = (canvas, ink, size) => {
  const { random, width, height } = canvas;
  const columns = random.integer(2, 3);
  const [across, down] = [width / columns, height / 3.3];
  const cells = random.shuffled(range(columns * 3)).slice(0, random.integer(4, 7));
  const centres = cells.map((cell) => [((cell % columns) + 0.5) * across, (Math.floor(cell / columns) + 0.8) * down]);
  canvas.draw("polyline", {
    points: centres.join(" "),
    fill: "none",
    stroke: ink,
    "stroke-width": random.between(1, 4),
  });
  const box = { width: across * 0.7, height: down / 2, rx: random.integer(0, 25), stroke: ink, "stroke-width": 2 };
  const fill = random.pick(["white", canvas.colour(75, 92)]);
  for (const [x, y] of centres) {
    canvas.draw("rect", { x: x - box.width / 2, y: y - box.height / 2, ...box, fill });
    canvas.write(canvas.words(1, 1), x, y - size * 0.7, size, box.width, CENTRED);
  }
};
