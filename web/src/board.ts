// Draws a board on a canvas that fits its place.

import { color, div, el, onResize } from "./dom";
import type { Board, Look } from "./jobs";

const colors = { grid: `${color("line")}55`, frame: color("line"), label: color("muted"), mark: color("pink") };
const rising = { fill: color("blue"), ink: color("paper") };
const falling = { fill: color("amber"), ink: color("ink") };

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export class BoardCanvas {
  readonly canvas = el("canvas");
  readonly element = div("board", this.canvas);
  private board: Board | undefined;
  /** In CSS pixels: a cell's side, and the margins that hold the names. */
  private side = 0;
  private left = 0;
  private top = 0;

  constructor(private readonly tallest: () => number) {
    onResize(this.element, () => this.board && this.draw(this.board));
  }

  /** Gives the row and column under a pointer, if it is on the board. */
  cellAt(event: MouseEvent): { row: number; col: number } | undefined {
    const box = this.canvas.getBoundingClientRect();
    const row = Math.floor((event.clientY - box.top - this.top) / this.side);
    const col = Math.floor((event.clientX - box.left - this.left) / this.side);
    return this.board?.rows[row] && this.board.cols[col] ? { row, col } : undefined;
  }

  /** Shades a cell until the next draw. */
  shade(row: number, col: number): void {
    const pen = this.canvas.getContext("2d");
    if (!pen) return;
    pen.fillStyle = `${colors.mark}88`;
    pen.fillRect(col * this.side, row * this.side, this.side, this.side);
  }

  draw(board: Board): void {
    this.board = board;
    const pen = this.canvas.getContext("2d");
    if (!pen || this.element.clientWidth === 0) return;
    const [rows, cols, scale] = [board.rows.length, board.cols.length, window.devicePixelRatio];
    const { fontSize, fontFamily } = getComputedStyle(this.element);
    const small = 0.8 * Number.parseFloat(fontSize);
    this.left = Math.ceil(small * (1 + 0.7 * (board.rows.at(-1)?.length ?? 1)));
    this.top = Math.ceil(small * 1.7);
    const right = cols > 30 ? small : 3; // the last name may be wider than its column
    const room = Math.min((this.element.clientWidth - this.left - right) / cols, this.tallest() / rows, 6 * small);
    this.side = room < 4 ? room : Math.floor(room * scale) / scale;
    const [width, height] = [
      Math.ceil(this.left + cols * this.side + right),
      Math.ceil(this.top + rows * this.side + 3),
    ];
    Object.assign(this.canvas, { width: width * scale, height: height * scale });
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    pen.setTransform(scale, 0, 0, scale, this.left * scale, this.top * scale);
    pen.textAlign = "center";
    pen.textBaseline = "middle";

    const cells = new Uint16Array(fromBase64(board.cells).buffer);
    this.drawCells(pen, board, cells);
    pen.font = `600 ${Math.min(this.side * 0.42, Math.max(small, this.side * 0.3))}px ${fontFamily}`;
    if (this.side >= 18) this.drawTexts(pen, board, cells);
    pen.font = `${small}px ${fontFamily}`;
    this.drawNames(pen, board, small);
    pen.strokeStyle = colors.mark;
    pen.lineWidth = this.side < 18 ? 2 : 3;
    // Outlines that touched would seem to enclose the cells between them too.
    const size = Math.max(board.marked.length > 1 ? this.side * 0.72 : this.side, 6);
    for (const i of board.marked) {
      const [x, y] = this.center(i, cols);
      pen.strokeRect(x - size / 2, y - size / 2, size, size);
    }
  }

  private center(index: number, cols: number): [x: number, y: number] {
    return [((index % cols) + 0.5) * this.side, (Math.floor(index / cols) + 0.5) * this.side];
  }

  /** Makes a picture with a pixel for each cell, and enlarges it. */
  private drawCells(pen: CanvasRenderingContext2D, board: Board, cells: Uint16Array): void {
    const [rows, cols] = [board.rows.length, board.cols.length];
    const image = new ImageData(cols, rows);
    const pixels = new DataView(image.data.buffer);
    const palette = board.looks.map((look) => Number.parseInt(`${look.color}ff`, 16));
    for (let i = 0; i < cells.length; i++) pixels.setUint32(4 * i, palette[cells[i] ?? 0] ?? 0);
    const picture = el("canvas", { width: cols, height: rows });
    picture.getContext("2d")?.putImageData(image, 0, 0);
    pen.imageSmoothingEnabled = this.side < 1;
    const [width, height] = [cols * this.side, rows * this.side];
    pen.drawImage(picture, 0, 0, width, height);
    if (this.side >= 6) {
      pen.fillStyle = colors.grid;
      for (let row = 1; row < rows; row++) pen.fillRect(0, row * this.side, width, 1);
      for (let col = 1; col < cols; col++) pen.fillRect(col * this.side, 0, 1, height);
    }
    pen.strokeStyle = colors.frame;
    pen.strokeRect(0.5, 0.5, width, height);
  }

  /** Writes each cell's label, or its symbol where light and dark alone cannot tell the states apart. */
  private drawTexts(pen: CanvasRenderingContext2D, board: Board, cells: Uint16Array): void {
    for (const [i, state] of cells.entries()) {
      const [x, y] = this.center(i, board.cols.length);
      const [label, look] = [board.labels[i], board.looks[state]];
      if (label) {
        const { fill, ink } = label.startsWith("-") ? falling : rising;
        const [width, height] = [this.side * 0.68, this.side * 0.48];
        pen.fillStyle = fill;
        pen.beginPath();
        pen.roundRect(x - width / 2 + 0.5, y - height / 2, width, height, height / 2);
        pen.fill();
        pen.fillStyle = ink;
        pen.fillText(label.replace("-", "−"), x + 0.5, y + 0.5, width);
      } else if (look && state > 0 && board.looks.length > 2) {
        pen.fillStyle = `#${look.ink}`;
        pen.fillText(look.symbol, x, y + 0.5);
      }
    }
  }

  /** Names as many rows and columns as there is room for. */
  private drawNames(pen: CanvasRenderingContext2D, board: Board, small: number): void {
    const every = (room: number) => [1, 2, 5, 10, 20, 50, 100, 200, 500].find((n) => n * this.side >= room) ?? 1000;
    const rowStep = every(small * 1.3);
    const colStep = every(small * (0.5 + 0.65 * (board.cols.at(-1)?.length ?? 1)));
    const marked = board.marked.length === 1 ? (board.marked[0] ?? -1) : -1;
    const write = (name: string, x: number, y: number, isMarked: boolean) => {
      pen.fillStyle = isMarked ? colors.mark : colors.label;
      pen.fillText(name, x, y);
    };
    const [markedRow, markedCol] = [Math.floor(marked / board.cols.length), marked % board.cols.length];
    for (const [row, name] of board.rows.entries()) {
      if (row % rowStep === 0) write(name, -this.left / 2, (row + 0.5) * this.side, row === markedRow);
    }
    for (const [col, name] of board.cols.entries()) {
      if ((col + 1) % colStep === 0) write(name, (col + 0.5) * this.side, -this.top / 2, col === markedCol);
    }
  }
}

/** Says what the colors of a board stand for. */
export function key(looks: Look[]): HTMLElement[] {
  return looks.slice(0, 12).map((look, state) => {
    const swatch = el(
      "span",
      { className: "swatch", ariaHidden: "true" },
      looks.length > 2 && state > 0 && look.symbol,
    );
    Object.assign(swatch.style, { background: `#${look.color}`, color: `#${look.ink}` });
    return el("span", {}, swatch, look.name);
  });
}
