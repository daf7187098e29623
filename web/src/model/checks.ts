// What the checks find in a plain model, each with a way to its line in the editor.

import { button, div, el, fill, hint, setText } from "../dom";
import type { Finding } from "../jobs";
import type { ModelState } from "./state";

export function checksPanel(state: ModelState, goToLine: (line: number) => void): HTMLElement {
  const summary = el("summary");
  const list = div("messages");
  const panel = el("details", { className: "card checks" }, summary, list);
  const entry = ({ isError, line, message }: Finding) =>
    el(
      "p",
      { className: isError ? "fault" : "advice" },
      el("strong", {}, isError ? "Error: " : "Advice: "),
      `${message} `,
      line > 0 && button(`Line ${line}`, () => goToLine(line), "link"),
    );
  let hadErrors = false;
  state.watch(["checks"], ({ checks }) => {
    const { findings = [], others = [] } = checks ?? {};
    setText(summary, `Checks: ${checks?.summary ?? "…"}`);
    fill(list, ...findings.map(entry), ...others.map((text) => hint(text)));
    const hasErrors = findings.some((finding) => finding.isError);
    if (hasErrors !== hadErrors) panel.open = hasErrors;
    hadErrors = hasErrors;
  });
  state.watch(["model", "checked", "refusal"], ({ model, checked, refusal }) => {
    panel.hidden = !model || refusal !== undefined;
    panel.classList.toggle("outdated", model !== checked);
  });
  return panel;
}
