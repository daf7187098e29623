// A place for errors and notes.

import { div, el, fill } from "./dom";
import { Canceled } from "./engine";

const line = (kind: string, label: string, text: string) =>
  el("p", { className: kind }, el("strong", {}, `${label}: `), text);

export const textOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export class Messages {
  private readonly errors = el("div", { role: "alert" });
  private readonly notes = el("div", { role: "status" });
  readonly element = div("messages", this.errors, this.notes);

  /** Replaces what is shown. It leaves out an undefined error, and says nothing twice. */
  show(errors: unknown[], notes: string[] = []): void {
    const canceled = errors.filter((error) => error instanceof Canceled).map(textOf);
    const failed = errors.filter((error) => error !== undefined && !(error instanceof Canceled)).map(textOf);
    const changed = this.update(this.errors, "error", "Error", failed);
    this.update(this.notes, "note", "Note", [...notes, ...canceled]);
    const isTyping = document.activeElement instanceof HTMLTextAreaElement;
    if (changed && failed.length > 0 && !isTyping) this.element.scrollIntoView({ block: "nearest" });
  }

  private update(place: HTMLElement, kind: string, label: string, texts: string[]): boolean {
    const lines = Array.from(new Set(texts), (text) => line(kind, label, text));
    const changed = place.textContent !== lines.map((one) => one.textContent).join("");
    if (changed) fill(place, ...lines);
    return changed;
  }
}
