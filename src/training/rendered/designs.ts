/** Pictures that are not plain photos, drawn at random. `photo` is a data address. */
import { range } from "es-toolkit";
import type { Canvas } from "./canvas.ts";

export type Design = (canvas: Canvas, photo: string) => void;

const CENTRED = { "text-anchor": "middle" };

function place(canvas: Canvas, href: string, x = 0, y = 0, width = canvas.width, height = canvas.height): void {
  canvas.draw("image", { href, x, y, width, height, preserveAspectRatio: "xMidYMid slice" });
}

export const meme: Design = (canvas, photo) => {
  const { random, width, height } = canvas;
  const size = random.between(0.04, 0.085) * width;
  if (random.chance(0.25)) {
    canvas.fill("white");
    const top = canvas.write(canvas.sentence(), 12, 8, size * 0.7, width - 24) + 12;
    return place(canvas, photo, 0, top, width, height - top);
  }
  place(canvas, photo);
  const outline = { stroke: "black", "stroke-width": random.between(1, 5), "paint-order": "stroke" };
  const style = { ...CENTRED, ...outline, fill: "white", "font-weight": random.pick(["bold", "bold", "normal"]) };
  for (const top of random.shuffled([4, height - size * 2.8]).slice(0, random.integer(1, 2))) {
    canvas.write(canvas.words(2, 7), width / 2, top, size, width * 0.9, style);
  }
};

export const sign: Design = (canvas, photo) => {
  const { random, width, height } = canvas;
  const [paper, ink] = canvas.contrast();
  const [across, down] = [width * random.between(0.45, 1), height * random.between(0.3, 0.95)];
  const [x, y] = [random.between(0, width - across), random.between(0, height - down)];
  const transform = `rotate(${random.between(-7, 7)} ${width / 2} ${height / 2}) skewX(${random.between(-5, 5)})`;
  place(canvas, photo);
  canvas.draw("rect", { x, y, width: across, height: down, rx: random.integer(0, 20), fill: paper, transform });
  const size = Math.min(down / 4, across * random.between(0.08, 0.17));
  const style = { ...CENTRED, fill: ink, transform, "font-weight": random.pick(["bold", "normal"]) };
  canvas.write(canvas.words(1, 5), x + across / 2, y + down * 0.12, size, across * 0.9, style);
  // The photo shines through, for the uneven light of a real surface.
  canvas.draw("image", { href: photo, width, height, preserveAspectRatio: "none", opacity: random.between(0.05, 0.3) });
  canvas.draw("rect", { width, height, fill: canvas.colour(10, 60), opacity: random.between(0, 0.35) });
};

export const banner: Design = (canvas, photo) => {
  const { random, width, height } = canvas;
  const [paper, ink] = canvas.contrast();
  canvas.fill(paper);
  const room = random.chance(0.55) ? width * random.between(0.5, 0.7) : width;
  if (room < width) place(canvas, photo, room, 0, width - room, height);
  let top = height * random.between(0.02, 0.15);
  for (const scale of range(random.integer(1, 4)).map((line) => (line ? random.between(0.4, 0.8) : 1))) {
    const style = { fill: random.chance(0.7) ? ink : canvas.colour(40, 55), "font-weight": scale > 0.6 ? 700 : 400 };
    top = 10 + canvas.write(canvas.words(1, 5), 14, top, scale * Math.min(height / 5, room / 9), room - 28, style);
  }
};

export const post: Design = (canvas, photo) => {
  const { random, width, height } = canvas;
  const [paper, ink] = random.pick([
    ["white", "#111"],
    ["#f3f4f6", "#222"],
    ["#15202b", "#eee"],
    ["black", "#e7e9ea"],
  ]);
  const size = random.between(15, 24);
  const chat = random.chance(0.25);
  canvas.fill(paper);
  let top = 12;
  if (random.chance(0.5)) {
    canvas.draw("rect", { width, height: size * 3, fill: canvas.colour(20, 45) });
    canvas.write(`${random.integer(1, 12)}:${random.integer(10, 59)} ${canvas.words(1, 2)}`, 14, 12, size, width, {
      fill: "white",
    });
    top += size * 3;
  }
  while (top < height - size * 5) {
    const left = size * 4;
    if (chat) {
      canvas.draw("rect", {
        x: left - 8,
        y: top,
        width,
        height: size * 5,
        rx: 14,
        fill: canvas.colour(),
        opacity: 0.3,
      });
    }
    canvas.draw("circle", { cx: size * 2, cy: top + size * 1.3, r: size * 1.2, fill: canvas.colour() });
    top = canvas.write(canvas.words(1, 2), left, top, size, width - left, { fill: ink, "font-weight": "bold" });
    top = 8 + canvas.write(canvas.sentence(random.integer(1, 3)), left, top + 4, size, width - left, { fill: ink });
    if (random.chance(0.2)) {
      place(canvas, photo, left, top, width - left - 20, width * 0.35);
      top += width * 0.35 + 8;
    }
    const counts = `${random.integer(2, 99)} replies ${random.integer(2, 999)} likes`;
    top = size + canvas.write(counts, left, top, size * 0.85, width, { fill: "#7d8590" });
    canvas.draw("rect", { y: top - size / 2, width, height: 1, fill: "#8886" });
  }
};

export const chart: Design = (canvas) => {
  const { random, width, height } = canvas;
  const [paper, ink] = random.chance(0.8) ? ["white", "#222"] : canvas.contrast();
  canvas.fill(paper);
  canvas.write(canvas.words(2, 4), width / 2, 8, random.between(14, 22), width, { ...CENTRED, fill: ink });
  const values = (): number[] => range(count).map(() => random.between(0.1, 1));
  const count = random.integer(4, 14);
  const form = random.pick(["pie", "bars", "lines", "dots"]);
  if (form === "pie") {
    const r = Math.min(width, height) * 0.17;
    let used = 0;
    for (const [index, share] of values().slice(0, 6).entries()) {
      const dashes = { "stroke-dasharray": `0 ${used} ${7 * r}`, "stroke-width": 2 * r, stroke: canvas.colour() };
      canvas.draw("circle", { cx: width * 0.4, cy: height * 0.55, r, fill: "none", ...dashes });
      canvas.write(`${canvas.words(1, 1)} ${Math.round(share * 40)}%`, width * 0.76, 70 + index * 26, 12, 160, {
        fill: ink,
      });
      used += share * r * 1.6;
    }
    return;
  }
  const [bottom, rise, step] = [height - 40, height - 100, (width - 80) / count];
  for (const tick of range(6)) {
    const y = bottom - (tick * rise) / 5;
    canvas.draw("rect", { x: 50, y, width: width - 70, height: 1, fill: ink, opacity: tick ? 0.25 : 1 });
    canvas.write(String(tick * count * 5), 12, y - 8, 12, 60, { fill: ink });
  }
  for (const index of range(count))
    canvas.write(String(2000 + index), 56 + index * step, bottom + 6, 11, 60, { fill: ink });
  for (const series of range(random.integer(1, 3))) {
    const colour = canvas.colour(30, 60);
    const points = values().map((value, index) => [60 + (index + series / 4) * step, bottom - value * rise]);
    if (form === "lines")
      canvas.draw("polyline", { points: points.join(" "), fill: "none", stroke: colour, "stroke-width": 2 });
    for (const [x, y] of points) {
      if (form === "bars") canvas.draw("rect", { x, y, width: step * 0.4, height: bottom - y, fill: colour });
      else canvas.draw("circle", { cx: x, cy: y, r: 4, fill: colour });
    }
  }
};

function shapes(canvas: Canvas, count: number, [left, top, across, down]: number[]): void {
  const { random } = canvas;
  const point = (): string => `${left + random.between(0, across)} ${top + random.between(0, down)}`;
  const stroke = random.pick(["none", "black"]);
  for (let drawn = 0; drawn < count; drawn++) {
    const style = { fill: canvas.colour(), stroke, "stroke-width": random.between(1, 5) };
    const [cx, cy] = point().split(" ");
    if (random.chance(0.35)) canvas.draw("circle", { cx, cy, r: random.between(0.05, 0.25) * across, ...style });
    else canvas.draw("path", { d: `M${point()} Q${point()} ${point()} Q${point()} ${point()}Z`, ...style });
  }
}

export const logo: Design = (canvas) => {
  const { random, width, height } = canvas;
  const [paper, ink] = canvas.contrast();
  canvas.fill(paper);
  shapes(canvas, random.integer(1, 3), [width * 0.35, height * 0.2, width * 0.3, height * 0.3]);
  const style = { ...CENTRED, fill: ink, "font-weight": "bold" };
  canvas.write(canvas.words(1, 2), width / 2, height * 0.6, width * random.between(0.07, 0.12), width, style);
};

export const abstract: Design = (canvas) => {
  canvas.fill(canvas.contrast()[0]);
  shapes(canvas, canvas.random.integer(5, 40), [0, 0, canvas.width, canvas.height]);
};
