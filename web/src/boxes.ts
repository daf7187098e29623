// Boxes that are typed in. An entry counts when it is finished, and a bad one is refused with the reason.

import { el } from "./dom";

/** Takes the finished text, and gives what is wrong with it, if anything. */
type Take = (text: string) => string | undefined;

export function textBox(take: Take): HTMLInputElement {
  const box = el("input", { type: "text", spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  box.oninput = () => box.setCustomValidity("");
  box.onchange = () => {
    box.defaultValue = box.value;
    box.setCustomValidity(take(box.value.trim()) ?? "");
    box.reportValidity();
  };
  return box;
}

/** One that may be left empty, for the program to decide. */
export function automaticBox(change: (text: string) => void): HTMLInputElement {
  return Object.assign(
    textBox((text) => void change(text)),
    { placeholder: "Automatic" },
  );
}

const decimal = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** Reads a number, or a fraction such as 1/4. Anything else gives NaN. */
function parseNumber(text: string): number {
  const hasDecimalComma = (0.5).toLocaleString().includes(",");
  const parts = text.split("/").map((part) => (hasDecimalComma ? part.replace(",", ".") : part).trim());
  if (parts.length > 2 || !parts.every((part) => decimal.test(part))) return Number.NaN;
  return Number(parts[0]) / Number(parts[1] ?? 1);
}

/**
 * An empty box gives undefined. The browser's own box for numbers will not do,
 * since it drops the characters that it does not know, and so reads 1/2 as 12.
 */
export function numberBox(kind: "whole" | "any", take: (value?: number) => string | undefined): HTMLInputElement {
  const box = textBox((text) => {
    const value = parseNumber(text);
    if (text === "") return take();
    if (kind === "any") return Number.isFinite(value) ? take(value) : "Type a number, such as 0.25 or 1/4.";
    return Number.isSafeInteger(value) ? take(value) : "Type a whole number of at most 15 digits.";
  });
  box.onkeydown = (event) => {
    const move = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (kind !== "whole" || !move) return;
    event.preventDefault();
    box.value = `${(parseNumber(box.value) || 0) + move}`;
    box.dispatchEvent(new Event("change"));
  };
  return box;
}

/** Sets a box's value, unless the user has begun to type another into it. */
export function setValue(box: HTMLInputElement, value: string | number | undefined): void {
  const text = String(value ?? "");
  if (box === document.activeElement && box.defaultValue === text) return;
  box.value = box.defaultValue = text;
  box.setCustomValidity("");
}
