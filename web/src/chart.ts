// Draws a chart as SVG, at the width of its place.

import { color, div, el, fill, onResize, svg } from "./dom";
import type { Axis, Chart, Line } from "./jobs";

/** Lines differ in their dashes as well as their colors. */
const dashes = ["none", "8 4", "2 3", "12 3 2 3", "5 5", "1 5", "14 5"];

const stroke = (line: Line, i: number) => ({ stroke: `#${line.color}`, "stroke-dasharray": dashes[i] ?? "none" });

const scale = (axis: Axis, from: number, to: number) => (value: number) =>
  Math.round(10 * (from + ((value - axis.min) / (axis.max - axis.min)) * (to - from))) / 10;

export class ChartFigure {
  readonly element = el("figure", { className: "chart" });
  private chart: Chart | undefined;
  private time: number | undefined;
  private moveCursor = () => {};

  /** The height is in lines of text. */
  constructor(private readonly lines: number) {
    onResize(this.element, () => this.chart && this.draw(this.chart));
  }

  /** Marks a time with an upright line. */
  point(time: number): void {
    this.time = time;
    this.moveCursor();
  }

  draw(chart: Chart): void {
    this.chart = chart;
    const em = Number.parseFloat(getComputedStyle(document.body).fontSize);
    const [width, height] = [this.element.clientWidth || 400, this.lines * em];
    const left = em * (0.8 + 0.5 * Math.max(...chart.y.ticks.map((tick) => tick.label.length)));
    const [right, top, bottom] = [width - 1.2 * em, 0.5 * em, height - 2.4 * em];
    const [x, y] = [scale(chart.x, left, right), scale(chart.y, bottom, top)];
    const text = (atX: number, atY: number, anchor: string, label: string) =>
      svg("text", { x: atX, y: atY, "text-anchor": anchor }, label);
    const curve = (points: number[], kind: string, line: Line, i: number) =>
      svg("polyline", { class: kind, points: points.map((v, n) => (n % 2 ? y(v) : x(v))).join(), ...stroke(line, i) });
    // A round cap on a stroke of no length is a dot.
    const dots = (path: string, line: Line) => svg("path", { class: "dots", d: path, stroke: `#${line.color}` });
    const dotPath = (points: number[]) => points.map((v, n) => (n % 2 ? `${y(v)}h0` : `M${x(v)},`)).join("");
    const cursor = svg("line", { class: "cursor", y1: top, y2: bottom });
    this.moveCursor = () => {
      cursor.setAttribute("visibility", this.time === undefined ? "hidden" : "visible");
      cursor.setAttribute("transform", `translate(${x(this.time ?? 0)})`);
    };
    this.moveCursor();
    const names = chart.lines.map((line) => line.name).join(", ");
    const picture = svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, height, role: "img", "aria-label": `${names}, against ${chart.x.title}` },
      ...chart.y.ticks.flatMap(({ at, label }) => [
        svg("line", { class: "rule", x1: left, x2: right, y1: y(at), y2: y(at) }),
        text(left - 0.4 * em, y(at) + 0.28 * em, "end", label),
      ]),
      ...chart.x.ticks.map(({ at, label }) => text(x(at), bottom + 1.1 * em, "middle", label)),
      text((left + right) / 2, height - 0.25 * em, "middle", chart.x.title),
      ...chart.lines.map((line, i) => line.before.length > 0 && curve(line.before, "before", line, i)),
      ...chart.lines.map((line, i) => curve(line.points, "curve", line, i)),
      ...chart.lines.map((line) => line.dots.length > 0 && dots(dotPath(line.dots), line)),
      cursor,
    );
    const entry = (piece: SVGElement, name: string) =>
      el("span", {}, svg("svg", { width: 26, height: 10, "aria-hidden": "true" }, piece), name);
    const sample = (kind: string, attributes: Record<string, string>, name: string) =>
      entry(svg("line", { class: kind, x1: 1, x2: 25, y1: 5, y2: 5, ...attributes }), name);
    fill(
      this.element,
      el("figcaption", {}, chart.title, chart.y.title && el("span", { className: "units" }, ` (${chart.y.title})`)),
      picture,
      div(
        "key",
        ...chart.lines.flatMap((line, i) => [
          sample("curve", stroke(line, i), line.name),
          line.dots.length > 0 && entry(dots("M20,5h0", line), "observed"),
        ]),
        chart.lines.some((line) => line.before.length > 0) && sample("before", { stroke: color("ink") }, "first run"),
      ),
    );
  }
}
