// Puts the page together: a bar with the views' names, and one view at a time.

import { compareView } from "./compare";
import { button, div, el } from "./dom";
import { Engine } from "./engine";
import { acceptDrops } from "./files";
import { labView } from "./lab/view";
import { followAddress } from "./model/address";
import { Runner } from "./model/runner";
import { ModelState } from "./model/state";
import { modelView } from "./model/view";
import type { View } from "./view";

// Downloads, comparing and grading have a worker of their own, so the model plays on meanwhile.
const live = new Engine();
const background = new Engine();
const state = new ModelState();
const views = [modelView(state, live, background), compareView(state, background), labView(state, background)];
let shown: View | undefined;

const tabs = views.map((view) => button(view.name, () => show(view), "tab"));

function show(view: View): void {
  shown = view;
  state.set({ playing: false });
  for (const [i, other] of views.entries()) {
    other.element.hidden = other !== view;
    if (other.actions) other.actions.hidden = other !== view;
    tabs[i]?.setAttribute("aria-current", other === view ? "page" : "false");
  }
  view.enter?.();
}

document.getElementById("starting")?.remove();
document.body.append(
  el(
    "header",
    {},
    el("h1", {}, "lifesheet"),
    el("nav", { ariaLabel: "Views" }, ...tabs),
    ...views.map((view) => view.actions),
  ),
  el("main", {}, ...views.map((view) => view.element), div("tray", live.progress, background.progress)),
);
acceptDrops(document.body, (files) => shown?.drop(files));
if (views[0]) show(views[0]);
new Runner(state, live);
void followAddress(state, live);
