// Files in and out: choosing, dropping and saving.

import { button, div, el } from "./dom";
import type { Brought, Made } from "./protocol";

/** A larger file is not read. web/worker/main.go tells the user this size. */
const mostBytes = 512 * 2 ** 20;

export function save({ name, bytes }: Made): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Reads a file at once, so that it may then be moved or changed. A job reports one that has no bytes. */
async function bring(file: File, name = file.name): Promise<Brought> {
  const data = file.size > mostBytes ? undefined : await file.arrayBuffer().catch(() => undefined);
  return { name, size: file.size, bytes: data && new Uint8Array(data) };
}

type Take = (files: Brought[]) => void;

export function chooseButton(label: string, multiple: boolean, take: Take): DocumentFragment {
  const input = el("input", { type: "file", multiple, hidden: true });
  input.onchange = async () => {
    const files = await Promise.all(Array.from(input.files ?? [], (file) => bring(file)));
    input.value = ""; // so that the same file can be chosen again
    if (files.length > 0) take(files);
  };
  const both = new DocumentFragment();
  both.append(
    button(label, () => input.click()),
    input,
  );
  return both;
}

/** Gives a file, or all the files of a folder. */
async function filesOfEntry(entry: FileSystemEntry): Promise<Brought[]> {
  if (entry.isFile) {
    const data = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [await bring(data, entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Brought[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    for (const inner of batch) found.push(...(await filesOfEntry(inner)));
  }
}

/** Does the same in Chrome, which lists no entries for a page that was opened from a disk. */
async function filesOfHandle(
  handle: FileSystemFileHandle | FileSystemDirectoryHandle,
  folder = "",
): Promise<Brought[]> {
  const name = folder + handle.name;
  if (handle.kind === "file") return [await bring(await handle.getFile(), name)];
  const found: Brought[] = [];
  for await (const inner of handle.values()) found.push(...(await filesOfHandle(inner, `${name}/`)));
  return found;
}

async function dropped(item: DataTransferItem): Promise<Brought[]> {
  const [entry, data] = [item.webkitGetAsEntry(), item.getAsFile()];
  const asFile = async () => (data ? [await bring(data)] : []);
  if (!entry?.isDirectory) return asFile();
  const listed = item.getAsFileSystemHandle?.().then(filesOfHandle) ?? filesOfEntry(entry);
  // A folder that cannot be listed is read as a file, which gives the user an error.
  return (await listed.catch(asFile)).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Lets files and folders be dropped on an element, and keeps the browser from opening them. */
export function acceptDrops(target: HTMLElement, take: Take): void {
  const claim = (event: DragEvent, over: boolean) => {
    if (!event.dataTransfer?.types.includes("Files")) return false;
    event.preventDefault();
    event.stopPropagation();
    target.classList.toggle("dropping", over);
    return true;
  };
  target.ondragover = (event) => void claim(event, true);
  target.ondragleave = () => target.classList.remove("dropping");
  target.ondrop = async (event) => {
    if (!claim(event, false)) return;
    const files = (await Promise.all(Array.from(event.dataTransfer?.items ?? [], dropped))).flat();
    if (files.length > 0) take(files);
  };
}

/** A place to drop files, with a button for those who cannot drag. */
export function dropZone(prompt: string, label: string, multiple: boolean, take: Take): HTMLElement {
  const zone = div("drop", el("span", {}, prompt), chooseButton(label, multiple, take));
  acceptDrops(zone, take);
  return zone;
}

/** Lists files under a heading, with a button to remove each, and one to remove several. */
export function fileList(heading: string, files: Brought[], keep: (rest: Brought[]) => void): HTMLElement | false {
  const remove = (label: string, spoken: string, rest: Brought[]) =>
    Object.assign(
      button(label, () => keep(rest), "link"),
      { ariaLabel: spoken },
    );
  const item = (file: Brought) => {
    const rest = files.filter((other) => other !== file);
    return el("li", { className: "name" }, file.name, remove("Remove", `Remove ${file.name}`, rest));
  };
  const several = files.length > 1;
  return (
    files.length > 0 &&
    div(
      "files",
      div(
        "name",
        el("h3", {}, several ? `${heading}s (${files.length})` : heading),
        several && remove("Remove all", `Remove all ${heading.toLowerCase()}s`, []),
      ),
      el("ul", {}, ...files.map(item)),
    )
  );
}
