// The workbook, the other formats, a link, and the command that gives the same file.

import { showLink } from "../dialog";
import { button, card, checkbox, code, div, el, fill, setText } from "../dom";
import type { Engine } from "../engine";
import { save } from "../files";
import { resultOf } from "../store";
import { writeAddress } from "./address";
import type { ModelState } from "./state";

export function downloads(state: ModelState, live: Engine, background: Engine) {
  const command = code("", "formula command");
  const large = el("input");
  const formats = div("");
  const summary = el("summary", {}, "More formats");
  const menu = el("details", { className: "menu" }, summary);

  function close(): void {
    if (menu.contains(document.activeElement)) summary.focus();
    menu.open = false;
  }

  async function download(format: string): Promise<void> {
    close();
    state.set({ outcome: undefined, command: undefined });
    const { choices, frame } = state.now;
    const request = { choices, format, step: state.step, pick: frame?.pick ?? "", allowLarge: large.checked };
    const { value: answer, error } = await resultOf(background.run("Download", request));
    if (!answer) return state.set({ outcome: { error } });
    const { value, files } = answer;
    if (value.keeps) state.keep(choices);
    state.set({ outcome: { value: value.notes }, command: state.now.choices === choices ? value.command : undefined });
    files.forEach(save);
  }

  async function copyLink(): Promise<void> {
    close();
    const { choices } = state.now;
    const link = await writeAddress(state, live);
    if (!link) return;
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      if (!(await showLink(link))) return;
    }
    state.keep(choices);
    state.set({ outcome: { value: ["a link with these choices is on the clipboard"] } });
  }

  const ownFile = button("The model's own file", () => download("source"));
  const copy = button("Copy a link", copyLink);
  menu.append(div("items", formats, ownFile, copy, checkbox("Allow a very large workbook", large)));
  menu.onkeydown = (event) => {
    if (event.key === "Escape") close();
  };
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Node && !menu.contains(target)) menu.open = false;
  });
  state.watch(["model", "command"], (now) => {
    setText(
      command,
      now.command === "" ? "No command writes the last download." : (now.command ?? now.model?.command ?? ""),
    );
  });
  state.watch(["model"], ({ model }) => {
    fill(formats, ...(model?.formats ?? []).map(({ value, label }) => button(label, () => download(value))));
  });
  return {
    buttons: [menu, button("Download workbook", () => download("xlsx"), "primary")],
    command: card("Command", div("group", el("h2", {}, "The matching command"), command)),
  };
}
