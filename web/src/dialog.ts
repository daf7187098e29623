// The page's own dialogs, since a course site's frame may block the browser's.

import { button, type Child, div, el } from "./dom";

/** Shows something with some buttons, and gives the label of the one that is pressed. Escape gives none. */
function choose(label: string, content: Child[], answers: string[]): Promise<string> {
  const buttons = answers.map((answer) => button(answer, () => dialog.close(answer)));
  const dialog = el("dialog", { ariaLabel: label }, div("stack", ...content, div("buttons", ...buttons)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

export async function mayDiscard(work: string): Promise<boolean> {
  const question = el("p", {}, `This will discard ${work}.`);
  return (await choose("Discard your work?", [question], ["Keep it", "Discard it"])) === "Discard it";
}

/** Shows a link ready to be copied, and reports whether it was. */
export async function showLink(link: string): Promise<boolean> {
  let copied = false;
  const box = el("textarea", { ariaLabel: "The link", readOnly: true, value: link, rows: 4 });
  box.onfocus = () => box.select();
  box.oncopy = () => {
    copied = true;
  };
  await choose(
    "Copy the link",
    [el("p", {}, "The page may not use the clipboard here. Copy this link:"), box],
    ["Close"],
  );
  return copied;
}
