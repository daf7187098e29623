// The board that the user picks cells on and draws on, by pointer or by keyboard.

import { BoardCanvas, key } from "../board";
import { setValue, textBox } from "../boxes";
import { button, div, el, fill, hint, option } from "../dom";
import type { Board } from "../jobs";
import type { ModelState } from "./state";

const arrows: Record<string, [rows: number, cols: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Gives the row and column of a cell's name. One that the board lacks is -1. */
function placeOf(name: string, board: Board | undefined): [row: number, col: number] {
  const { rows = [], cols = [] } = board ?? {};
  return [rows.indexOf(name.toUpperCase().replace(/\d+$/, "")), cols.indexOf(name.replace(/^\D+/, ""))];
}

/** A box in which to type the name of the cell to explain. */
function cellField(state: ModelState): HTMLElement {
  const box = textBox((name) => {
    const board = state.now.frame?.board;
    if (board && placeOf(name, board).includes(-1)) {
      return `Type a cell from ${board.rows[0]}${board.cols[0]} to ${board.rows.at(-1)}${board.cols.at(-1)}.`;
    }
    state.pick(name.toUpperCase());
    return undefined;
  });
  state.watch(["frame"], ({ frame }) => setValue(box, frame?.pick));
  return el("label", { className: "cell" }, "Cell", box);
}

export function boardStage(state: ModelState) {
  const board = new BoardCanvas(() => Math.max(260, window.innerHeight * 0.52));
  const { canvas } = board;
  const legend = div("key");
  // Where the explanation is out of sight below, its sentence is repeated by the board.
  const echo = el("p", { className: "echo", ariaHidden: "true" });
  const help = hint("Click or drag to set cells, and again to clear them. Or use the arrow keys and the space bar.");
  const pens = el("select", { ariaLabel: "Pen" });
  const toggle = button("Draw", () => state.setDrawing(!state.now.drawing));
  let stroke: { cells: Set<number>; row: number; col: number } | undefined;
  let keyed = "";

  const width = () => state.now.frame?.board?.cols.length ?? 1;
  const draw = (cells: number[]) => state.draw({ cells, pen: pens.selectedIndex });

  function pick(row: number, col: number): void {
    const { frame, drawing } = state.now;
    const [rowName, colName] = [frame?.board?.rows[row], frame?.board?.cols[col]];
    if (!rowName || !colName) return;
    if (drawing) state.set({ pen: row * width() + col });
    else state.pick(rowName + colName);
  }

  /** Gives the picked cell, which may not be drawn yet when keys come quickly. */
  function picked(): [row: number, col: number] {
    const { frame, pick, pen } = state.now;
    if (pen !== undefined) return [Math.floor(pen / width()), pen % width()];
    const asked = placeOf(pick, frame?.board);
    return asked.includes(-1) ? placeOf(frame?.pick ?? "", frame?.board) : asked;
  }

  /** Adds the cells up to the pointer, since a quick hand skips some. */
  function extend(event: PointerEvent): void {
    const to = board.cellAt(event);
    if (!stroke || !to) return;
    const length = Math.max(1, Math.abs(to.row - stroke.row), Math.abs(to.col - stroke.col));
    for (let i = 1; i <= length; i++) {
      const row = Math.round(stroke.row + ((to.row - stroke.row) * i) / length);
      const col = Math.round(stroke.col + ((to.col - stroke.col) * i) / length);
      if (!stroke.cells.has(row * width() + col)) board.shade(row, col);
      stroke.cells.add(row * width() + col);
    }
    Object.assign(stroke, to);
  }

  canvas.onpointerdown = (event) => {
    const at = board.cellAt(event);
    if (!state.now.drawing || !at || event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    stroke = { cells: new Set(), ...at };
    extend(event);
  };
  canvas.onpointermove = extend;
  canvas.onpointerup = canvas.onpointercancel = () => {
    if (!stroke) return;
    pick(stroke.row, stroke.col);
    draw([...stroke.cells]);
    stroke = undefined;
  };
  canvas.onclick = (event) => {
    const at = board.cellAt(event);
    if (!state.now.drawing && at) pick(at.row, at.col);
  };
  canvas.onkeydown = (event) => {
    const [row, col] = picked();
    const move = arrows[event.key];
    if (move) {
      pick(row + move[0], col + move[1]);
    } else if (state.now.drawing && (event.key === " " || event.key === "Enter")) {
      pick(row, col);
      draw([row * width() + col]);
    } else {
      return;
    }
    event.preventDefault();
  };
  Object.assign(canvas, { tabIndex: 0, role: "application", ariaLabel: "Board. The arrow keys pick a cell." });

  const element = div("", board.element, legend, help, echo);
  state.watch(["frame"], ({ frame }) => {
    const [shown, about] = [frame?.board, state.now.model?.board];
    element.hidden = !shown;
    if (!shown || !about) return;
    board.draw(shown);
    echo.textContent = frame?.explanation.sentence ?? "";
    const flow = shown.labels.length > 0 && about.flow;
    if (keyed === JSON.stringify([shown.looks, about.pens, flow])) return;
    keyed = JSON.stringify([shown.looks, about.pens, flow]);
    const badge = (sign: string, className: string) => el("span", { className }, sign);
    fill(legend, ...key(shown.looks), flow && el("span", {}, badge("+", "rising"), badge("−", "falling"), flow));
    fill(pens, ...about.pens.map((pen) => option(pen.name)));
  });
  state.watch(["drawing", "model"], ({ drawing, model }) => {
    toggle.ariaPressed = `${drawing}`;
    canvas.classList.toggle("drawing", drawing);
    help.hidden = !drawing;
    pens.hidden = !drawing || (model?.board?.pens.length ?? 0) < 2;
  });
  return { element, tools: div("tools", pens, toggle), cellField: cellField(state) };
}
